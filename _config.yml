title: Compressing Behaviour
author: The Compressing Behaviour contributors
copyright: "2027"

execute:
  # Our extension runs the notebooks with papermill. Unlike Jupyter Book's cache, it also
  # notices a change to the library, the data or the parameters.
  execute_notebooks: "off"
  stderr_output: warn

exclude_patterns: [".*", _build, lib, tests]  # or Sphinx looks through all of them for pages

bibtex_bibfiles: [book/references.bib]

parse:
  myst_enable_extensions: [colon_fence, deflist, dollarmath]

sphinx:
  recursive_update: true
  extra_extensions:
    - sphinx.ext.autodoc
    - sphinx.ext.napoleon
    - sphinx-mathjax-offline
    - ethocode.publish.book.extension
  config:
    include_patterns: ["book/*.md", "docs/*.md", "notebooks/*.ipynb"]
    myst_heading_anchors: 3
    nb_merge_streams: true  # a kernel can send a line and its ending apart
    html_theme_options:
      # Anything here brings a second header, whose hidden buttons take the place of the real ones.
      navbar_persistent: []
    html_static_path: [book/_static]
    html_css_files: [book.css]
    html_js_files: [explorable.js, enlarge.js, contents.js]
    html_show_search_summary: false  # search.js writes them
    bibtex_reference_style: author_year
    bibtex_default_style: plain
    copybutton_prompt_text: '>>> |\.\.\. ?'
    copybutton_prompt_is_regexp: true
    autodoc_default_options:
      members: true
      exclude-members: set_inverse_transform_request, set_fit_request, set_score_request
    default_role: literal
    autodoc_member_order: bysource
    autodoc_typehints: none
    autodoc_preserve_defaults: true
    napoleon_use_ivar: true
    napoleon_use_rtype: false
    add_module_names: false
    html_show_copyright: false

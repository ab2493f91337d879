title: Compressing Behaviour
author: The Compressing Behaviour contributors
copyright: "2027"

execute:
  # ethocode.publish.extension runs the notebooks with papermill. Unlike Jupyter Book's cache, it
  # also notices a change to the library, the data or the parameters.
  execute_notebooks: "off"
  stderr_output: warn

parse:
  myst_enable_extensions: [colon_fence, deflist, dollarmath, substitution]

sphinx:
  extra_extensions:
    - sphinx.ext.autodoc
    - sphinx.ext.napoleon
    - sphinx-mathjax-offline
    - ethocode.publish.extension
  config:
    include_patterns: ["book/*.md", "docs/*.md", "notebooks/*.ipynb"]
    myst_heading_anchors: 3
    html_static_path: [book/_static]
    html_css_files: [book.css]
    html_js_files: [explorable.js]
    default_role: literal
    autodoc_member_order: bysource
    autodoc_typehints: none
    autodoc_preserve_defaults: true
    napoleon_use_ivar: true
    napoleon_use_rtype: false
    add_module_names: false
    html_show_copyright: false

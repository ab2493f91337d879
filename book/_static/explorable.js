// A slider shows one of the frames that follow it.
document.addEventListener("input", ({ target }) => {
  const box = target.closest(".explorable");
  if (!box) return;
  const frames = [...box.querySelectorAll("img")];
  const shown = frames[target.valueAsNumber];
  frames.forEach((frame) => (frame.hidden = frame !== shown));
  box.querySelector("output").value = shown.dataset.value;
  target.setAttribute("aria-valuetext", shown.dataset.value);
});

// The theme turns the page on the left and right arrow keys, unless a slider is using them.
document.addEventListener(
  "keydown",
  (event) => event.target.closest?.(".explorable") && event.stopPropagation(),
  true,
);

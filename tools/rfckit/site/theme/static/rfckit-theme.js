// Light or dark: the system's choice until the reader makes one. Runs before the page is drawn, so nothing flashes.
(() => {
  const root = document.documentElement;
  document.addEventListener("click", (event) => {
    if (!event.target.closest(".site-scheme")) return;
    const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
    root.dataset.scheme = (root.dataset.scheme ?? system) === "dark" ? "light" : "dark";
    localStorage.setItem("rfckit-scheme", root.dataset.scheme);
  });
  const chosen = localStorage.getItem("rfckit-scheme");
  if (chosen) root.dataset.scheme = chosen;
})();

// Not a module, so that a chosen theme is in place before the first paint.
document.documentElement.dataset.theme = localStorage.theme ?? "";

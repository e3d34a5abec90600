// Runs before the first paint, so that the theme and the embed mode never flash.
{
  const query = new URLSearchParams(location.search);
  const root = document.documentElement;
  let theme = query.get("theme");
  try {
    if (theme !== "light" && theme !== "dark") theme = localStorage.getItem("theme");
  } catch {
    // A frame on another site may have no storage.
  }
  if (theme === "light" || theme === "dark") root.dataset.theme = theme;
  root.classList.toggle("embedded", ["1", "true"].includes(query.get("embed")));
}

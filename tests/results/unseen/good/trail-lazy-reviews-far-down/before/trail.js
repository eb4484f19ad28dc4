setTimeout(() => { document.getElementById("weather").textContent = "Dry, with a stiff westerly."; }, 300 + Math.random() * 600);
const reviews = document.getElementById("reviews");
const watcher = new IntersectionObserver(async (entries) => {
  if (!entries.some((entry) => entry.isIntersecting)) return;
  watcher.disconnect();
  for (const words of await (await fetch("reviews.json")).json()) {
    reviews.append(Object.assign(document.createElement("blockquote"), { textContent: words }));
  }
});
watcher.observe(reviews);

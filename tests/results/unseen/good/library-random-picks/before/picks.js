const roll = (sides) => crypto.getRandomValues(new Uint32Array(1))[0] % sides;
const books = [
  "Moss: a short history.",
  "The Lock Keeper: forty years beside a canal, told through the boats that passed and the people who waved from them.",
  "Small Hours: poems for night workers.",
  "Atlas of Lost Piers: every pier that burned, sank or was sold, with plans, postcards and the memories of those who danced there, county by county.",
  "Soup, again.",
];
document.getElementById("hello").textContent = ["Try one of these.", "Our librarians left these out for you today."][roll(2)];
for (let n = 0; n < 3; n++) {
  const card = document.createElement("article");
  card.textContent = books.splice(roll(books.length), 1)[0];
  card.style.background = `hsl(${roll(360)} 55% 85%)`;
  document.querySelector("main").append(card);
}

const root = document.getElementById("app");
const loaves = ["Country white", "Seeded rye", "Olive fougasse"];
root.innerHTML = `<h1>Crumb Bakery</h1><p>Out of the oven at seven.</p><ul>${loaves.map((loaf) => `<li>${loaf}</li>`).join("")}</ul>`;

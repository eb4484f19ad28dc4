export default function Hero() {
  return (
    <main className="p-10">
      <h1 className="text-5xl font-bold text-brand">Tides</h1>
    </main>
  );
}

import react from "@vitejs/plugin-react";
import { build, defineConfig, type Plugin } from "vite";

export default defineConfig({
  plugins: [react(), pageScript("bridge", "bridge/main.ts"), pageScript("check", "bridge/check/main.ts")],
  // `fettle serve` puts the viewer under a secret path.
  base: "./",
  // The app's content security policy has no room for assets that are inlined as data URLs.
  build: {
    emptyOutDir: true,
    assetsInlineLimit: 0,
    chunkSizeWarningLimit: 1000,
    rolldownOptions: { input: ["index.html", "viewer.html"] },
  },
});

/** Adds `NAME.js` to the output: one classic script, since it must run before a page's own. */
function pageScript(name: string, entry: string): Plugin {
  return {
    name,
    apply: "build",
    async generateBundle() {
      const built = await build({
        configFile: false,
        logLevel: "warn",
        build: { write: false, lib: { entry, formats: ["iife"], name } },
      });
      const [result] = [built].flat();
      if (!result || !("output" in result)) this.error(`The build of ${entry} gave no output.`);
      this.emitFile({ type: "asset", fileName: `${name}.js`, source: result.output[0].code });
    },
  };
}

export default {
  base: "./",
  // The samples lie in the repository's examples/.
  server: { fs: { allow: ["..", "../../examples"] } },
  worker: { format: "es" },
  build: { assetsInlineLimit: 0, chunkSizeWarningLimit: 800 },
};

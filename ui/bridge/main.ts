if (window.parent !== window) window.parent.postMessage({ type: "ready" }, "*");

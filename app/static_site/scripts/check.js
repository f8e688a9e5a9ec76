// Says so if Python cannot start here. It is in old syntax, since an old browser must run it.
var isRecent =
  window.WebAssembly &&
  window.Worker &&
  window.DecompressionStream &&
  CSS.supports("selector(:has(*))")
var trouble = location.protocol === "file:" ? "disk" : isRecent ? "" : "old"
if (trouble) document.getElementById("app").setAttribute("data-connection", trouble)

// Run by Node.js, in a folder that holds Pyodide and given.zip. See ../rehearsal.py.
import {readFileSync, writeFileSync} from "node:fs"
import {pathToFileURL} from "node:url"

const {loadPyodide} = await import(pathToFileURL("pyodide.mjs").href)
try {
  // With a fixed seed for its hashes, the same source gives the same bytecode.
  const pyodide = await loadPyodide({env: {PYTHONHASHSEED: "0", PYTHONDONTWRITEBYTECODE: "1"}})
  const extractDir = pyodide.runPython("import site; site.getsitepackages()[0]")
  pyodide.unpackArchive(new Uint8Array(readFileSync("given.zip")), "zip", {extractDir})
  await pyodide.pyimport("dendrogram_cutter.hosts.precompile").main("/tmp")
  for (const name of ["library.zip", "packages.zip", "opening.json"])
    writeFileSync(name, pyodide.FS.readFile(`/tmp/${name}`))
} catch (error) {
  console.error(error.message)
  process.exit(1)
}

// Splits a wasm module at the calls that src/wasm/later.rs marks. Binaryen's own wasm-split is not in its npm package.

import binaryen from "binaryen";
import { fail } from "./shell.mjs";

const ENTRY = /^saddle_gan[^:]*::wasm::later::later::/;
const SLOTS = "later";

/** @type {<T>(count: number, at: (index: number) => T) => T[]} */
const list = (count, at) => Array.from({ length: count }, (_, index) => at(index));

/** @param {binaryen.Module} module */
function partsOf(module) {
  return {
    functions: list(module.getNumFunctions(), (i) => binaryen.getFunctionInfo(module.getFunctionByIndex(i))),
    globals: list(module.getNumGlobals(), (i) => binaryen.getGlobalInfo(module.getGlobalByIndex(i))),
    tables: list(module.getNumTables(), (i) => binaryen.getTableInfo(module.getTableByIndex(i))),
    exports: list(module.getNumExports(), (i) => binaryen.getExportInfo(module.getExportByIndex(i))),
    elements: list(module.getNumElementSegments(), (i) =>
      binaryen.getElementSegmentInfo(module.getElementSegmentByIndex(i)),
    ),
  };
}

/**
 * Replaces each marked function by a call through a table, and drops all that only those reached.
 * @param {binaryen.Module} first
 * @param {binaryen.FunctionInfo[]} entries
 */
function cutOff(first, entries) {
  first.addTable(SLOTS, entries.length, entries.length);
  for (const [slot, { name, params, results }] of entries.entries()) {
    const operands = binaryen.expandType(params).map((type, index) => first.local.get(index, type));
    const call = first.call_indirect(SLOTS, first.i32.const(slot), operands, params, results);
    first.removeFunction(name);
    first.addFunction(name, params, results, [], call);
  }
  // Before the pass. Of a private table it would empty the functions that only the rest calls.
  for (const { name } of partsOf(first).tables) first.addTableExport(name, `table ${name}`);
  first.runPasses(["remove-unused-module-elements"]);
}

/**
 * Returns what is reachable without a marked call, and the rest. That imports the former's exports under the name
 * "first", and fills in the table.
 * @param {Uint8Array} whole with the names of its functions
 */
export function splitWasm(whole) {
  const [first, later] = [binaryen.readBinary(whole), binaryen.readBinary(whole)];
  const { functions, globals, tables, exports, elements } = partsOf(later);
  const entries = functions.filter(({ name }) => ENTRY.test(name));
  if (entries.length === 0) fail("The wasm has no function that `later` marks.");

  // JavaScript's functions reach the rest through `first`, so it must keep them all.
  const hosts = functions.filter(({ base }) => base).map(({ name }) => name);
  for (const name of hosts) first.addFunctionExport(name, name);
  cutOff(first, entries);
  for (const name of hosts) first.removeExport(name);

  const kept = new Set(partsOf(first).functions.map(({ name }) => name));
  const shared = functions.filter(({ name }) => kept.has(name) && !ENTRY.test(name));
  for (const [index, { name, params, results }] of shared.entries()) {
    later.removeFunction(name);
    later.addFunctionImport(name, "first", String(index), params, results);
  }
  for (const { name } of exports) later.removeExport(name);
  for (const { name } of elements) later.removeElementSegment(name);
  for (const { name, type, mutable } of globals) later.addGlobalImport(name, "first", `global ${name}`, type, mutable);
  for (const name of [...tables.map(({ name }) => name), SLOTS]) later.addTableImport(name, "first", `table ${name}`);
  later.setMemory(0, -1, null, []);
  later.addMemoryImport("0", "first", "memory");
  const names = entries.map(({ name }) => name);
  later.addActiveElementSegment(SLOTS, SLOTS, names, later.i32.const(0));
  later.runPasses(["remove-unused-module-elements"]);

  const needed = partsOf(later);
  for (const { name, base } of needed.functions) if (base) first.addFunctionExport(name, base);
  for (const { name, base } of needed.globals) if (base) first.addGlobalExport(name, base);
  if (!first.validate() || !later.validate()) fail("Splitting the wasm gave a module that is not valid.");
  return { first: first.emitBinary(), later: later.emitBinary() };
}

// Fetching the network and running it. It is wordorder/lm/bert_pointer, exported as ONNX.

import { NO_SPACE_AFTER, NO_SPACE_BEFORE, asProse } from "./prose.js";

const address = (file) => new URL(file, import.meta.url).href;

async function download(file, onBytes = () => {}) {
  const response = await fetch(address(file));
  if (!response.ok) throw new Error(`${file}: ${response.status}`);
  const transform = (chunk, next) => (onBytes(chunk.length), next.enqueue(chunk));
  return new Response(response.body.pipeThrough(new TransformStream({ transform })));
}

let attempts = 0;

/** `onProgress` is told the share that has arrived. */
export async function loadModel(onProgress) {
  const files = await (await download("./files.json")).json();
  let arrived = 0;
  const counted = (file) => download(file, (bytes) => onProgress((arrived += bytes) / files.bytes));
  // A browser never asks again for a module that failed, unless its address changes.
  const again = attempts++ ? `#${attempts}` : "";
  const [ort, { Tokenizer }, wasm, network, reader] = await Promise.all([
    import(address(files.runtime) + again),
    import(address(files.tokenizers) + again),
    counted(files.wasm).then((response) => response.arrayBuffer()),
    counted(files.network).then((response) => response.arrayBuffer()),
    counted(files.reader).then((response) => response.json()),
  ]);
  Object.assign(ort.env.wasm, { wasmBinary: wasm, numThreads: 1 });
  const session = await ort.InferenceSession.create(network, { logSeverityLevel: 3 });
  return new Model(ort, session, new Tokenizer(reader.tokenizer, {}), reader);
}

class Model {
  constructor(ort, session, tokenizer, { begin, row, looks, pieces }) {
    Object.assign(this, { ort, session, tokenizer, begin, row, looks, pieces });
    this.rowSize = row.reduce((a, b) => a * b);
    this.start = this.#features(looks.map(() => 0), [begin]);
  }

  /** As `ItemReader.features`, for an item of one word. */
  features(item) {
    const word = asProse([item]).replace(/[‘’‚]/g, "'").replace(/[“”„«»]/g, '"');
    const { ids } = this.tokenizer.encode(word, { add_special_tokens: false });
    const pieces = ids.length ? ids : [this.begin];
    const spacing = NO_SPACE_BEFORE.test(item[0]) ? 1 : 2 * NO_SPACE_AFTER.test(item.at(-1));
    return this.#features([capitals(word), capitals(word), spacing, 0, 0, pieces.length - 1], pieces);
  }

  #features(look, pieces) {
    let first = 0;
    const rows = this.looks.map((size, n) => (first += size) - size + Math.min(look[n], size - 1));
    const last = pieces.slice(-this.pieces), padding = Array(this.pieces - last.length).fill(-1);
    return [...rows, pieces[0], pieces[0], pieces.at(-1), ...last, ...padding];
  }

  /** Read new `rows`, and add them to `memory`. Each `sees` some rows, by their numbers there. */
  async read(rows, memory) {
    const { Tensor } = this.ort, old = memory.rows, all = old + rows.length;
    const visible = new Uint8Array(rows.length * all);
    rows.forEach((row, n) => row.sees.forEach((seen) => (visible[n * all + seen] = 1)));
    const numbers = (name, ...shape) =>
      new Tensor("int32", rows.flatMap((row) => row[name]), [rows.length, ...shape]);
    const answer = await this.session.run({
      features: numbers("features", this.start.length),
      place: numbers("place"),
      unused: numbers("unused"),
      visible: new Tensor("bool", visible, [rows.length, all]),
      memory: new Tensor("float32", memory.data.subarray(0, old * this.rowSize), [old, ...this.row]),
    });
    memory.data.set(answer.rows.data, old * this.rowSize);
    memory.rows = all;
    const split = ({ data, dims }) => rows.map((_, n) => data.slice(n * dims[1], (n + 1) * dims[1]));
    return { queries: split(answer.queries), targets: split(answer.targets) };
  }

  /** Its first row is never seen. It is there because the runtime takes no empty tensor. */
  memoryFor(rows) {
    return { data: new Float32Array((1 + rows) * this.rowSize), rows: 1 };
  }
}

function capitals(word) {
  const first = [...word].find((letter) => letter.toLowerCase() !== letter.toUpperCase());
  if (!first) return 0;
  return first === first.toLowerCase() ? 1 : word.length > 1 && word === word.toUpperCase() ? 3 : 2;
}

// Runs in the explorer, for test_explorer_sums.py. A group is the threads of one warp or warpgroup,
// each with the words `in` and `out` of a differential case.

function bitsAt(words, first, count) {
  const word = Math.floor(first / 32);
  const pair = BigInt(words[word]) | (BigInt(words[word + 1] ?? 0) << 32n);
  return BigInt.asUintN(count, pair >> BigInt(first % 32));
}

const wordsOf = (operand) => (operand.elements * operand.bits) / 32;

// A thread of mma has A, B and C in turn. One of wgmma has A, its pieces of the tiles of A and B,
// and C: see wgmma_inputs.h.
function readerOf(form, group) {
  const {A, B, D} = form;
  const starts = B.inRegisters ? {A: 0, B: wordsOf(A), C: wordsOf(A) + wordsOf(B)} : {A: 0, C: 10};
  const tile = group.flatMap((thread) => thread.in.slice(8, 10));
  return (entry) => {
    const {operand, lane, element, row} = entry;
    if (operand === D) return bitsAt(group[lane].out, element * D.bits, D.bits);
    if (!operand.inRegisters) {
      return bitsAt(tile, B.offset(B.placements[0], entry) * 8 + ((row * B.bits) % 8), B.bits);
    }
    return bitsAt(group[lane].in, starts[operand.name] * 32 + element * operand.bits, operand.bits);
  };
}

// Tries 32 outputs of each group. Returns how many that made, and the wrong ones.
window.compareWithGpu = (name, groups) => {
  const form = FORMS.get(name);
  const {A, B, C, D} = form;
  const wrong = [];
  groups.forEach((group, family) => {
    const read = readerOf(form, group);
    for (const i of range(WARP_SIZE)) {
      const output = D.held((i * 5) % D.lanes, (i + family) % D.elements);
      const {product, row, col} = output;
      const {bits} = dotProduct(form, form.sums[0], {
        a: A.row(product, row).map(read),
        b: B.column(product, col).map(read),
        c: read(C.at(product, row, col)),
      });
      if (bits !== read(output)) {
        wrong.push(
          `family ${family}, ${cellName(output)}: ${hex(D, bits)}, GPU ${hex(D, read(output))}`);
      }
    }
  });
  return [groups.length * WARP_SIZE, wrong];
};

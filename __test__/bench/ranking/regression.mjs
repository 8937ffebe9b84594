// Softmax and logistic regression with an L2 penalty, by Newton's method.

const MAX_STEPS = 25;
const MIN_GAIN = 1e-4;
// Candidates with a smaller share add next to nothing to the curvature, and most of its cost.
const NEGLIGIBLE_SHARE = 2e-3;

// A group is { rows, wanted, weight }: each candidate's values, and how much of the fix each is, which adds up to 1.
// Gives the weights of the first `size` values.
export function fitSoftmax(groups, size, penalty) {
  let weights = new Float64Array(size);
  let loss = lossOf(groups, weights, penalty);
  for (let steps = 0; steps < MAX_STEPS; steps++) {
    const step = newtonStep(groups, weights, penalty);
    let next;
    let nextLoss = Infinity;
    for (let length = 1; nextLoss > loss && length > MIN_GAIN; length /= 2) {
      next = weights.map((weight, at) => weight - length * step[at]);
      nextLoss = lossOf(groups, next, penalty);
    }
    if (loss - nextLoss < MIN_GAIN * loss) break;
    [weights, loss] = [next, nextLoss];
  }
  return weights;
}

// A case is { values, isTrue, weight }. It is a softmax between the case and a row of zeros.
export function fitLogistic(cases, penalty) {
  const zeros = cases[0].values.map(() => 0);
  const groups = cases.map(({ values, isTrue, weight }) => ({ rows: [values, zeros], wanted: isTrue ? [1, 0] : [0, 1], weight }));
  return fitSoftmax(groups, zeros.length, penalty);
}

export function softmax(rows, weights) {
  const sums = rows.map((row) => dot(weights, row));
  const best = Math.max(...sums);
  const odds = sums.map((sum) => Math.exp(sum - best));
  const total = odds.reduce((sum, value) => sum + value, 0);
  return odds.map((value) => value / total);
}

export function dot(weights, row) {
  let sum = 0;
  for (let at = 0; at < weights.length; at++) sum += weights[at] * row[at];
  return sum;
}

function lossOf(groups, weights, penalty) {
  let loss = (penalty * dot(weights, weights)) / 2;
  for (const { rows, wanted, weight } of groups) {
    for (const [at, share] of softmax(rows, weights).entries()) if (wanted[at]) loss -= weight * wanted[at] * Math.log(share);
  }
  return loss;
}

function newtonStep(groups, weights, penalty) {
  const size = weights.length;
  const gradient = weights.map((weight) => penalty * weight);
  const hessian = Array.from(weights, (_, at) => new Float64Array(size).fill(penalty, at, at + 1));
  const centred = new Float64Array(size);
  for (const { rows, wanted, weight } of groups) {
    const shares = softmax(rows, weights);
    const mean = new Float64Array(size);
    for (const [at, row] of rows.entries()) {
      addScaled(mean, row, shares[at]);
      addScaled(gradient, row, weight * (shares[at] - wanted[at]));
    }
    for (const [at, row] of rows.entries()) {
      if (shares[at] < NEGLIGIBLE_SHARE) continue;
      for (let i = 0; i < size; i++) centred[i] = row[i] - mean[i];
      for (let i = 0; i < size; i++) addScaled(hessian[i], centred, weight * shares[at] * centred[i]);
    }
  }
  return solve(hessian, gradient);
}

function addScaled(sum, row, factor) {
  for (let at = 0; at < sum.length; at++) sum[at] += factor * row[at];
}

// Gauss-Jordan elimination, in place. The matrix is positive definite, so it needs no pivoting.
function solve(matrix, vector) {
  for (const [i, pivot] of matrix.entries()) {
    for (const [j, row] of matrix.entries()) {
      if (j === i) continue;
      const factor = row[i] / pivot[i];
      addScaled(row, pivot, -factor);
      vector[j] -= factor * vector[i];
    }
  }
  return vector.map((value, at) => value / matrix[at][at]);
}

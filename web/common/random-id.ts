/** Not `crypto.randomUUID`, which plain http lacks. */
export const randomId = (): string => crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);

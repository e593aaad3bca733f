package dev.quern.eval;

/** Works out which bits of a step's result are undefined, from those of its operands. */
final class UndefinedBits {
    private UndefinedBits() {}

    /**
     * For a step on one lane, with an operand that is not wholly defined.
     *
     * @param r the registers' values
     * @param u their undefined bits
     */
    static long of(Step s, long[] r, long[] u) {
        long a = u[s.a];
        long b = u[s.b];
        long bits =
                switch (s.source.op()) {
                    case AND -> (a | r[s.a]) & (b | r[s.b]) & (a | b);
                    case OR -> (a | ~r[s.a]) & (b | ~r[s.b]) & (a | b);
                    case XOR -> a | b;
                    case ADD, SUB -> upward(a | b);
                    case MUL -> (a | r[s.a]) == 0 || (b | r[s.b]) == 0 ? 0 : upward(a | b);
                    case SHL, LSHR, ASHR ->
                            b != 0 ? -1 : Arithmetic.apply(s.source.op(), s.bits, a, r[s.b], 0);
                    case TRUNC, ZEXT, BITCAST, PTRTOINT, INTTOPTR, ADDRSPACECAST -> a;
                    case SEXT -> Arithmetic.signed(s.bits, a);
                    case ICMP ->
                            s.source.comparison().isEquality()
                                            && ((r[s.a] ^ r[s.b]) & ~(a | b)) != 0
                                    ? 0
                                    : -1;
                    case SELECT ->
                            a == 0 ? u[r[s.a] != 0 ? s.b : s.c] : b | u[s.c] | (r[s.b] ^ r[s.c]);
                    default -> -1;
                };
        return bits & s.mask;
    }

    /** Through carries, every bit above the lowest undefined one is undefined too. */
    private static long upward(long bits) {
        return bits | -bits;
    }
}

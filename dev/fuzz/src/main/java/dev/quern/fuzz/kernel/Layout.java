package dev.quern.fuzz.kernel;

import dev.quern.abi.ScalarType;

import java.util.List;

/** The type of something in memory. */
sealed interface Layout {
    int size();

    int alignment();

    default String declare(String name) {
        return this + " " + name;
    }

    /** A scalar or vector. */
    record Numeric(ScalarType scalar, int lanes) implements Layout {
        static final Numeric UINT = new Numeric(ScalarType.UINT, 1);
        static final List<ScalarType> INTEGERS =
                List.of(
                        ScalarType.CHAR,
                        ScalarType.UCHAR,
                        ScalarType.SHORT,
                        ScalarType.USHORT,
                        ScalarType.INT,
                        ScalarType.UINT,
                        ScalarType.LONG,
                        ScalarType.ULONG);

        boolean isVector() {
            return lanes > 1;
        }

        boolean isFloat() {
            return scalar.isFloat();
        }

        int bits() {
            return 8 * scalar.size();
        }

        Numeric with(ScalarType other) {
            return new Numeric(other, lanes);
        }

        Numeric element() {
            return new Numeric(scalar, 1);
        }

        /** The integer type of the same size. */
        Numeric integer(boolean signed) {
            int rank = Integer.numberOfTrailingZeros(scalar.size());
            return with(INTEGERS.get(2 * rank + (signed ? 0 : 1)));
        }

        @Override
        public int size() {
            return scalar.size() * (lanes == 3 ? 4 : lanes);
        }

        @Override
        public int alignment() {
            return size();
        }

        @Override
        public String toString() {
            return scalar.keyword() + (isVector() ? lanes : "");
        }
    }

    record Array(Layout element, int length) implements Layout {
        @Override
        public int size() {
            return element.size() * length;
        }

        @Override
        public int alignment() {
            return element.alignment();
        }

        @Override
        public String declare(String name) {
            return element.declare(name + "[" + length + "]");
        }
    }

    /** A struct, or a union whose members have one size. Members are {@code f0}, {@code f1}... */
    record Aggregate(String name, boolean isUnion, List<Layout> members) implements Layout {
        @Override
        public int size() {
            if (isUnion) return members.getFirst().size();
            int end = 0;
            for (Layout member : members) end = roundUp(end, member.alignment()) + member.size();
            return roundUp(end, alignment());
        }

        @Override
        public int alignment() {
            return members.stream().mapToInt(Layout::alignment).max().orElseThrow();
        }

        private static int roundUp(int size, int multiple) {
            return Math.ceilDiv(size, multiple) * multiple;
        }

        Code definition() {
            var text = new StringBuilder(isUnion ? "typedef union { " : "typedef struct { ");
            for (int i = 0; i < members.size(); i++) {
                text.append(members.get(i).declare("f" + i)).append("; ");
            }
            return Code.statement("$0} $1;\n", text, name);
        }

        @Override
        public String toString() {
            return name;
        }
    }
}

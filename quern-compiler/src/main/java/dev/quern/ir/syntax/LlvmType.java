package dev.quern.ir.syntax;

import org.jspecify.annotations.Nullable;

import java.util.List;
import java.util.StringJoiner;

/** A type of LLVM, with its size and alignment in bytes under SPIR's data layout. */
public sealed interface LlvmType {
    /** Floats, pointers, vectors and handles are aligned to their size. */
    default long size() {
        return alignment();
    }

    int alignment();

    /** A vector's element type; any other type itself. */
    default LlvmType scalar() {
        return this;
    }

    default boolean isVoid() {
        return this instanceof Special special && special.name.equals("void");
    }

    /** How many types this one is made of, counting repeats. It stops growing at 2^31. */
    default long complexity() {
        return 1;
    }

    private static int powerOfTwoBytes(long bits) {
        return (int) Math.min(Long.highestOneBit(2 * Math.ceilDiv(bits, 8) - 1), 1 << 30);
    }

    private static long roundUp(long size, int alignment) {
        return (size + alignment - 1) & -alignment;
    }

    /** An integer of any width. */
    record Int(int bits) implements LlvmType {
        @Override
        public long size() {
            return roundUp(Math.ceilDiv(bits, 8), alignment());
        }

        @Override
        public int alignment() {
            return Math.min(powerOfTwoBytes(bits), Long.BYTES);
        }

        @Override
        public String toString() {
            return "i" + bits;
        }
    }

    /** A floating-point type, such as {@code float} or {@code fp128}. */
    record Real(String name, int bits) implements LlvmType {
        @Override
        public int alignment() {
            return powerOfTwoBytes(bits);
        }

        @Override
        public String toString() {
            return name;
        }
    }

    /** A pointer. The pointee of an old typed pointer is dropped. */
    record Pointer(int space, int alignment) implements LlvmType {
        @Override
        public String toString() {
            return space == 0 ? "ptr" : "ptr addrspace(" + space + ")";
        }
    }

    /** A vector of integers, floats or pointers. */
    record Vector(LlvmType scalar, int lanes, boolean isScalable) implements LlvmType {
        @Override
        public int alignment() {
            return powerOfTwoBytes(
                    lanes * (scalar instanceof Int(int bits) ? bits : 8 * scalar.size()));
        }

        @Override
        public String toString() {
            return (isScalable ? "<vscale x " : "<") + lanes + " x " + scalar + ">";
        }
    }

    /** An array. */
    record Array(LlvmType element, long length) implements LlvmType {
        @Override
        public long size() {
            return length * element.size();
        }

        @Override
        public int alignment() {
            return element.alignment();
        }

        @Override
        public long complexity() {
            return Math.min(1 + Math.min(length, 1L << 31) * element.complexity(), 1L << 31);
        }

        @Override
        public String toString() {
            return "[" + length + " x " + element + "]";
        }
    }

    /** A struct. Named ones compare by name, and literal ones by their fields. */
    final class Struct implements LlvmType {
        private final String name;
        private final List<LlvmType> fields;
        private final boolean packed;
        private final long[] offsets;
        private final long size;
        private final int alignment;
        private final long complexity;

        public Struct(String name, List<LlvmType> fields, boolean packed) {
            this.name = name;
            this.fields = List.copyOf(fields);
            this.packed = packed;
            offsets = new long[fields.size()];
            long end = 0;
            int widest = 1;
            long count = 1;
            for (int i = 0; i < offsets.length; i++) {
                LlvmType field = fields.get(i);
                int step = packed ? 1 : field.alignment();
                offsets[i] = roundUp(end, step);
                end = Math.min(offsets[i] + field.size(), Long.MAX_VALUE / 2);
                widest = Math.max(widest, step);
                count += field.complexity();
            }
            size = roundUp(end, widest);
            alignment = widest;
            complexity = Math.min(count, 1L << 31);
        }

        /** The name without its {@code %}; empty if there is none. */
        public String name() {
            return name;
        }

        public List<LlvmType> fields() {
            return fields;
        }

        public long offset(int field) {
            return offsets[field];
        }

        @Override
        public long size() {
            return size;
        }

        @Override
        public int alignment() {
            return alignment;
        }

        @Override
        public long complexity() {
            return complexity;
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Struct that
                    && name.equals(that.name)
                    && (!name.isEmpty() || (packed == that.packed && fields.equals(that.fields)));
        }

        @Override
        public int hashCode() {
            return name.isEmpty() ? fields.hashCode() : name.hashCode();
        }

        @Override
        public String toString() {
            if (!name.isEmpty()) return "%" + name;
            var text = new StringJoiner(", ", packed ? "<{ " : "{ ", packed ? " }>" : " }");
            for (LlvmType field : fields) text.add(field.toString());
            return text.toString();
        }
    }

    /** A target's own type, such as an image. It is as large as a pointer. */
    record Target(String name, List<String> parameters, int alignment) implements LlvmType {
        @Override
        public String toString() {
            var text = new StringJoiner(", ", "target(", ")").add('"' + name + '"');
            for (String parameter : parameters) text.add(parameter);
            return text.toString();
        }
    }

    /** A type with no size, such as {@code void}, {@code label} or {@code token}. */
    record Special(String name) implements LlvmType {
        public static final Special VOID = new Special("void");
        static final Special TOKEN = new Special("token");
        static final Special METADATA = new Special("metadata");

        @Override
        public long size() {
            return 0;
        }

        @Override
        public int alignment() {
            return 1;
        }

        @Override
        public String toString() {
            return name;
        }
    }
}

package dev.quern.cli.testfile;

import dev.quern.abi.DataLayout.Numeric;
import dev.quern.abi.ScalarType;
import dev.quern.cli.data.DataException;
import dev.quern.cli.data.Numbers;

import java.lang.foreign.MemorySegment;
import java.util.List;

/** A run of scalars or vectors in memory. Scalars are numbered without the padding of 3-vectors. */
record Elements(Numeric type, long count) {
    static final long MOST_BYTES = 1 << 30;

    Elements {
        if (count < 1) throw new DataException("an argument needs at least one element");
        if (count > MOST_BYTES / type.size()) {
            throw new DataException("an argument of a test holds at most 1 GiB");
        }
    }

    /** The type with a name such as {@code uchar} or {@code float4}. */
    static Numeric parseType(String name) {
        for (ScalarType scalar : ScalarType.values()) {
            if (scalar == ScalarType.BOOL || !name.startsWith(scalar.keyword())) continue;
            String lanes = name.substring(scalar.keyword().length());
            if (lanes.isEmpty()) return new Numeric(scalar, 1);
            if (List.of("2", "3", "4", "8", "16").contains(lanes)) {
                return new Numeric(scalar, Integer.parseInt(lanes));
            }
        }
        throw new DataException("'" + name + "' is not a scalar or vector type");
    }

    long size() {
        return count * type.size();
    }

    long scalars() {
        return count * type.lanes();
    }

    MemorySegment zeros() {
        return MemorySegment.ofArray(new byte[(int) size()]);
    }

    /** Memory that holds these values, one for each scalar unless they are to be repeated. */
    MemorySegment fill(List<String> values, boolean repeat) {
        if (repeat ? values.isEmpty() : values.size() != scalars()) {
            throw new DataException("expected " + scalars() + " values, found " + values.size());
        }
        long[] bits = new long[values.size()];
        for (int i = 0; i < bits.length; i++) {
            bits[i] = Numbers.parseWrapping(values.get(i), type.scalar());
        }
        MemorySegment memory = zeros();
        for (long i = 0; i < scalars(); i++) {
            Numbers.write(memory, offset(i), type.scalar(), bits[(int) (i % bits.length)]);
        }
        return memory;
    }

    long read(MemorySegment memory, long scalar) {
        return Numbers.read(memory, offset(scalar), type.scalar());
    }

    String format(MemorySegment memory, long scalar) {
        return Numbers.format(read(memory, scalar), type.scalar());
    }

    /** Where a scalar is, as C would write it: {@code [7]} or {@code [1].s3}. */
    String place(long scalar) {
        String element = "[" + scalar / type.lanes() + "]";
        return type.lanes() == 1
                ? element
                : element + ".s" + Long.toHexString(scalar % type.lanes());
    }

    private long offset(long scalar) {
        return scalar / type.lanes() * type.size() + scalar % type.lanes() * type.scalar().size();
    }
}

package dev.quern.builtin;

import static dev.quern.builtin.type.ScalarType.CHAR;
import static dev.quern.builtin.type.ScalarType.DOUBLE;
import static dev.quern.builtin.type.ScalarType.FLOAT;
import static dev.quern.builtin.type.ScalarType.HALF;
import static dev.quern.builtin.type.ScalarType.INT;
import static dev.quern.builtin.type.ScalarType.LONG;
import static dev.quern.builtin.type.ScalarType.SHORT;
import static dev.quern.builtin.type.ScalarType.UCHAR;
import static dev.quern.builtin.type.ScalarType.UINT;
import static dev.quern.builtin.type.ScalarType.ULONG;
import static dev.quern.builtin.type.ScalarType.USHORT;

import dev.quern.builtin.type.CType;
import dev.quern.builtin.type.ScalarType;
import dev.quern.builtin.type.SpecialType;

import java.util.ArrayList;
import java.util.List;

/** The types that a row's {@code T} stands for: each of some base types at each of some widths. */
public final class TypeSet {
    /** For a row that does not mention {@code T}. */
    public static final TypeSet ONCE = of(SpecialType.VOID);

    public static final TypeSet SIGNED_INTEGERS = anyWidth(CHAR, SHORT, INT, LONG);
    public static final TypeSet UNSIGNED_INTEGERS = anyWidth(UCHAR, USHORT, UINT, ULONG);
    public static final TypeSet INTEGERS =
            anyWidth(CHAR, UCHAR, SHORT, USHORT, INT, UINT, LONG, ULONG);
    public static final TypeSet FLOATS = anyWidth(FLOAT, DOUBLE, HALF);
    public static final TypeSet NUMBERS =
            anyWidth(CHAR, UCHAR, SHORT, USHORT, INT, UINT, LONG, ULONG, FLOAT, DOUBLE, HALF);

    private final List<CType> bases;
    private final int[] widths;

    private TypeSet(List<CType> bases, int... widths) {
        this.bases = bases;
        this.widths = widths;
    }

    /** Exactly these types. */
    public static TypeSet of(CType... types) {
        return new TypeSet(List.of(types), 1);
    }

    /** These scalars and all their vectors. */
    public static TypeSet anyWidth(ScalarType... scalars) {
        return of(scalars).widths(1, 2, 3, 4, 8, 16);
    }

    public TypeSet scalars() {
        return widths(1);
    }

    public TypeSet vectors() {
        return widths(2, 3, 4, 8, 16);
    }

    /** The same scalars with these numbers of lanes. */
    public TypeSet widths(int... lanes) {
        return new TypeSet(bases, lanes);
    }

    public List<CType> members() {
        var members = new ArrayList<CType>();
        for (CType base : bases) {
            for (int lanes : widths) {
                members.add(base instanceof ScalarType scalar ? scalar.withLanes(lanes) : base);
            }
        }
        return members;
    }
}

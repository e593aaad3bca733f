package dev.quern.builtin;

import static dev.quern.front.type.ScalarType.CHAR;
import static dev.quern.front.type.ScalarType.DOUBLE;
import static dev.quern.front.type.ScalarType.FLOAT;
import static dev.quern.front.type.ScalarType.HALF;
import static dev.quern.front.type.ScalarType.INT;
import static dev.quern.front.type.ScalarType.LONG;
import static dev.quern.front.type.ScalarType.SHORT;
import static dev.quern.front.type.ScalarType.UCHAR;
import static dev.quern.front.type.ScalarType.UINT;
import static dev.quern.front.type.ScalarType.ULONG;
import static dev.quern.front.type.ScalarType.USHORT;

import dev.quern.front.type.CType;
import dev.quern.front.type.ScalarType;
import dev.quern.front.type.SpecialType;

import java.util.ArrayList;
import java.util.List;

/** The types that a row's {@code T} stands for: each of some base types at each of some widths. */
final class TypeSet {
    /** For a row that does not mention {@code T}. */
    static final TypeSet ONCE = of(SpecialType.VOID);

    static final TypeSet SIGNED_INTEGERS = anyWidth(CHAR, SHORT, INT, LONG);
    static final TypeSet UNSIGNED_INTEGERS = anyWidth(UCHAR, USHORT, UINT, ULONG);
    static final TypeSet INTEGERS = anyWidth(CHAR, UCHAR, SHORT, USHORT, INT, UINT, LONG, ULONG);
    static final TypeSet FLOATS = anyWidth(FLOAT, DOUBLE, HALF);
    static final TypeSet NUMBERS =
            anyWidth(CHAR, UCHAR, SHORT, USHORT, INT, UINT, LONG, ULONG, FLOAT, DOUBLE, HALF);

    private final List<CType> bases;
    private final int[] widths;

    private TypeSet(List<CType> bases, int... widths) {
        this.bases = bases;
        this.widths = widths;
    }

    /** Exactly these types. */
    static TypeSet of(CType... types) {
        return new TypeSet(List.of(types), 1);
    }

    /** These scalars and all their vectors. */
    static TypeSet anyWidth(ScalarType... scalars) {
        return of(scalars).widths(1, 2, 3, 4, 8, 16);
    }

    TypeSet scalars() {
        return widths(1);
    }

    TypeSet vectors() {
        return widths(2, 3, 4, 8, 16);
    }

    /** The same scalars with these numbers of lanes. */
    TypeSet widths(int... lanes) {
        return new TypeSet(bases, lanes);
    }

    List<CType> members() {
        var members = new ArrayList<CType>();
        for (CType base : bases) {
            for (int lanes : widths) {
                members.add(base instanceof ScalarType scalar ? scalar.withLanes(lanes) : base);
            }
        }
        return members;
    }
}

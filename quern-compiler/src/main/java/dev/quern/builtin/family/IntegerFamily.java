package dev.quern.builtin.family;

import static dev.quern.builtin.Row.pure;
import static dev.quern.builtin.Slot.T;
import static dev.quern.builtin.Slot.lanesOf;
import static dev.quern.builtin.TypeSet.INTEGERS;
import static dev.quern.builtin.TypeSet.SIGNED_INTEGERS;
import static dev.quern.builtin.TypeSet.UNSIGNED_INTEGERS;
import static dev.quern.builtin.TypeSet.anyWidth;

import dev.quern.builtin.Family;
import dev.quern.builtin.Row;
import dev.quern.builtin.TypeSet;
import dev.quern.builtin.type.ScalarType;
import dev.quern.ir.Op;
import dev.quern.options.LanguageVersion;

import java.util.List;

/** The integer functions. */
public final class IntegerFamily implements Family {
    private static final String FILE = "integer/integer.cl";

    @Override
    public List<Row> rows(String name) {
        return switch (name) {
            case "abs" ->
                    List.of(
                            pure(SIGNED_INTEGERS).takes(T).gives(T.unsigned()).as(Op.ABS),
                            pure(UNSIGNED_INTEGERS).takes(T).gives(T).definedIn(FILE));
            case "abs_diff" ->
                    List.of(pure(INTEGERS).takes(T, T).gives(T.unsigned()).definedIn(FILE));
            case "add_sat" -> List.of(binary().as(Op.SADD_SAT, Op.UADD_SAT));
            case "sub_sat" -> List.of(binary().as(Op.SSUB_SAT, Op.USUB_SAT));
            case "hadd", "rhadd", "mul_hi", "rotate" -> List.of(binary().definedIn(FILE));
            case "mad_hi", "mad_sat" -> List.of(ternary(INTEGERS).definedIn(FILE));
            case "clz" -> List.of(unary().as(Op.CTLZ));
            case "ctz" -> List.of(unary().since(LanguageVersion.CL2_0).as(Op.CTTZ));
            case "popcount" -> List.of(unary().as(Op.CTPOP));
            // Operands past 24 bits give a result that the implementation chooses.
            case "mul24" -> List.of(pure(words()).takes(T, T).gives(T).as(Op.MUL));
            case "mad24" -> List.of(ternary(words()).definedIn(FILE));
            case "upsample" ->
                    List.of(
                            upsample(ScalarType.CHAR, ScalarType.SHORT),
                            upsample(ScalarType.UCHAR, ScalarType.USHORT),
                            upsample(ScalarType.SHORT, ScalarType.INT),
                            upsample(ScalarType.USHORT, ScalarType.UINT),
                            upsample(ScalarType.INT, ScalarType.LONG),
                            upsample(ScalarType.UINT, ScalarType.ULONG));
            case "__funnel_shift" -> List.of(ternary(INTEGERS).internal().as(Op.FSHL));
            default -> List.of();
        };
    }

    @Override
    public List<String> names() {
        return Family.words(
                """
                abs abs_diff add_sat sub_sat hadd rhadd mul_hi rotate mad_hi mad_sat clz ctz
                popcount mul24 mad24 upsample __funnel_shift
                """);
    }

    private static TypeSet words() {
        return anyWidth(ScalarType.INT, ScalarType.UINT);
    }

    private static Row unary() {
        return pure(INTEGERS).takes(T).gives(T);
    }

    private static Row binary() {
        return pure(INTEGERS).takes(T, T).gives(T);
    }

    private static Row ternary(TypeSet types) {
        return pure(types).takes(T, T, T).gives(T);
    }

    private static Row upsample(ScalarType high, ScalarType result) {
        return pure(anyWidth(high)).takes(T, T.unsigned()).gives(lanesOf(result)).definedIn(FILE);
    }
}

package dev.quern.front.spirv;

import static org.lwjgl.util.spvc.Spv.*;

import dev.quern.ir.Constant;
import dev.quern.ir.Function;
import dev.quern.ir.syntax.FunctionSyntax;
import dev.quern.ir.syntax.FunctionSyntax.Labelled;
import dev.quern.ir.syntax.LlvmType;
import dev.quern.ir.syntax.Name;
import dev.quern.ir.syntax.Operand;
import dev.quern.ir.syntax.Statement;
import dev.quern.ir.text.IrReader;
import dev.quern.source.BuildException;
import dev.quern.spirv.Instruction;
import dev.quern.transform.scalar.Simplify;

import org.jspecify.annotations.Nullable;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The values outside functions: constants, as specialized, and the addresses of variables. */
final class Constants {
    private static final int MAX_EXPRESSION_TERMS = 1024;
    private static final int MAX_TERMS = 1 << 25;

    private final ModuleTranslator module;
    private final Declarations declared;
    private final Map<Integer, Long> specialization;
    private final Map<Integer, Operand> byId = new HashMap<>();
    private final IdentityHashMap<Operand, Long> termCounts = new IdentityHashMap<>();
    private long initialTerms;
    private int nesting;

    Constants(ModuleTranslator module, Declarations declared, Map<Integer, Long> specialization) {
        this.module = module;
        this.declared = declared;
        this.specialization = specialization;
    }

    /** The number, or the vector of equal numbers, that has these low bits. */
    static Operand bits(LlvmType type, long bits, int at) {
        long mask = -1L >>> (Long.SIZE - Math.max(Types.bits(type), 1));
        var lane =
                new Operand(type.scalar(), new Operand.Bits(BigInteger.valueOf(bits & mask)), at);
        if (Types.lanes(type) == 1) return lane;
        return new Operand(
                type, new Operand.Elements(Collections.nCopies(Types.lanes(type), lane)), at);
    }

    /** The bits of a scalar that is a constant, or null. */
    static @Nullable Long known(Operand value) {
        if (Types.bits(value.type()) == 0 || Types.lanes(value.type()) > 1) return null;
        if (value.term() instanceof Operand.Bits bits) return bits.value().longValue();
        return value.term() == Operand.Fill.ZERO ? 0L : null;
    }

    static boolean is(Operand value, long bits) {
        return Long.valueOf(bits).equals(known(value));
    }

    long number(int id, Instruction user) {
        Long bits = known(of(id, user));
        if (bits == null) throw user.malformed("needs %" + id + " to be a constant number");
        return bits;
    }

    /** The value that a variable starts with. Constants may share parts, but their data cannot. */
    Operand initial(int id, Instruction variable) {
        Operand value = of(id, variable);
        initialTerms += terms(value);
        if (initialTerms > MAX_TERMS) throw tooLarge(variable);
        return value;
    }

    private BuildException tooLarge(Instruction in) {
        return declared.unsupported(in, "initial data of more than " + MAX_TERMS + " values");
    }

    Operand of(int id, Instruction user) {
        Operand value = byId.get(id);
        if (value != null) return value;
        Instruction in = declared.definition(id, user);
        if (++nesting > Types.MAX_DEPTH)
            throw declared.unsupported(
                    in, "a constant nested more than " + Types.MAX_DEPTH + " deep");
        value = translate(in, user);
        nesting--;
        if (terms(value) > MAX_TERMS) throw tooLarge(in);
        byId.put(id, value);
        return value;
    }

    private Operand translate(Instruction in, Instruction user) {
        if (in.opcode() == SpvOpFunction)
            throw declared.unsupported(user, "a pointer to a function");
        if (in.opcode() >= SpvOpTypeVoid && in.opcode() <= SpvOpTypePipe)
            throw user.malformed("has a type where a value belongs");
        LlvmType type = module.types.ofValue(in.word(1), in);
        Code code = Code.forConstant(module, in);
        Operand value =
                switch (in.opcode()) {
                    case SpvOpVariable -> module.addressOf(in);
                    case SpvOpUndef -> code.undefined(type);
                    case SpvOpConstantNull -> code.zero(type);
                    case SpvOpConstantTrue, SpvOpSpecConstantTrue -> truth(in, 1);
                    case SpvOpConstantFalse, SpvOpSpecConstantFalse -> truth(in, 0);
                    case SpvOpConstant, SpvOpSpecConstant -> {
                        if (Types.bits(type) == 0 || Types.lanes(type) > 1)
                            throw in.malformed("is not a number");
                        yield code.constant(type, specialized(in, in.number(3, Types.bits(type))));
                    }
                    case SpvOpConstantComposite, SpvOpSpecConstantComposite -> composite(in, type);
                    case SpvOpConstantSampler -> Images.sampler(code);
                    case SpvOpSpecConstantOp -> expression(in.embedded());
                    default -> throw user.malformed("has something else where a value belongs");
                };
        return code.typed(value, type);
    }

    private Operand truth(Instruction in, long absent) {
        return bits(Types.I1, specialized(in, absent) != 0 ? 1 : 0, in.index());
    }

    private long specialized(Instruction in, long absent) {
        Integer id = specializationId(in);
        return id == null ? absent : specialization.getOrDefault(id, absent);
    }

    private @Nullable Integer specializationId(Instruction in) {
        if (in.opcode() < SpvOpSpecConstantTrue || in.opcode() > SpvOpSpecConstant) return null;
        Instruction decoration = declared.decorations.find(in.word(2), SpvDecorationSpecId);
        return decoration == null ? null : decoration.word(3);
    }

    Map<Integer, Integer> specializationSizes() {
        var sizes = new HashMap<Integer, Integer>();
        for (Instruction in : declared.definitions().values()) {
            Integer id = specializationId(in);
            if (id != null) sizes.put(id, (int) of(in.word(2), in).type().size());
        }
        return sizes;
    }

    private Operand composite(Instruction in, LlvmType type) {
        int count = in.length() - 3;
        if (count != Types.memberCount(type) || (count == 0 && !(type instanceof LlvmType.Struct)))
            throw in.malformed("has the wrong number of members");
        var members = new ArrayList<Operand>(count);
        for (int i = 0; i < count; i++) {
            members.add(of(in.word(3 + i), in));
            if (!members.getLast().type().equals(Types.member(type, i, in)))
                throw in.malformed("has a member of the wrong type");
        }
        return new Operand(type, new Operand.Elements(members), in.index());
    }

    private Operand expression(Instruction in) {
        Operand value = Operations.compute(Code.forConstant(module, in));
        if (value == null) throw in.malformed("has an operation that no constant can have");
        if (terms(value) > MAX_EXPRESSION_TERMS && value.term() instanceof Operand.Expression)
            throw declared.unsupported(
                    in, "a constant expression of more than " + MAX_EXPRESSION_TERMS + " terms");
        boolean isNumber = Types.bits(value.type()) > 0;
        return isNumber && !hasSymbols(value) ? folded(value) : value;
    }

    private static List<Operand> parts(Operand value) {
        if (value.term() instanceof Operand.Elements elements) return elements.elements();
        return value.term() instanceof Operand.Expression expression
                ? expression.statement().operands()
                : List.of();
    }

    /** The size of a constant, with a part counted each time that it occurs. */
    private long terms(Operand value) {
        List<Operand> parts = parts(value);
        if (parts.isEmpty()) return 1;
        Long known = termCounts.get(value);
        if (known != null) return known;
        long count = 1;
        for (Operand part : parts) count += terms(part);
        termCounts.put(value, count);
        return count;
    }

    /** Whether a value is null or undefined all through. */
    static boolean isBlank(Operand value) {
        return value.term() instanceof Operand.Fill
                || (value.term() instanceof Operand.Elements
                        && parts(value).stream().allMatch(Constants::isBlank));
    }

    private static boolean hasSymbols(Operand value) {
        return value.term() instanceof Operand.Symbol
                || parts(value).stream().anyMatch(Constants::hasSymbols);
    }

    /** An array's length or a variable's data needs the number, so the IR's folder finds it now. */
    private Operand folded(Operand value) {
        int at = value.offset();
        var ret =
                new Statement(
                        null,
                        "ret",
                        List.of(),
                        Types.VOID,
                        Types.VOID,
                        List.of(value),
                        List.of(),
                        0,
                        Map.of(),
                        at);
        var block = new Labelled(new Name("0", true, at), List.of(ret));
        var syntax =
                new FunctionSyntax(
                        "constant",
                        value.type(),
                        List.of(),
                        false,
                        Set.of(),
                        Map.of(),
                        List.of(block),
                        at);
        Function fn =
                IrReader.read(module.tree(List.of(), List.of(syntax)), false)
                        .functions()
                        .getFirst();
        new Simplify().run(fn);
        if (!(fn.entry().terminator().operand(0) instanceof Constant known)) return value;
        var lanes = new ArrayList<Operand>();
        for (int i = 0; i < Types.lanes(value.type()); i++)
            lanes.add(bits(value.type().scalar(), Constant.bitsOf(known, i), at));
        return lanes.size() == 1
                ? lanes.getFirst()
                : new Operand(value.type(), new Operand.Elements(lanes), at);
    }

    /** The alignment that a variable or a parameter is decorated with, or else a type's. */
    int alignment(int id, LlvmType type, Instruction user) {
        Instruction byId = declared.decorations.find(id, SpvDecorationAlignmentId);
        long stated =
                byId != null
                        ? number(byId.word(3), byId)
                        : declared.decorations.operand(id, SpvDecorationAlignment, 0);
        return stated == 0 ? type.alignment() : checkedAlignment(stated, user);
    }

    static int checkedAlignment(long alignment, Instruction user) {
        if (Long.bitCount(alignment) == 1 && alignment > 0 && alignment <= 1 << 30)
            return (int) alignment;
        throw user.malformed("has an alignment of " + alignment);
    }
}

package dev.quern.front.spirv;

import static org.lwjgl.util.spvc.Spv.*;

import dev.quern.abi.AddressSpace;
import dev.quern.builtin.IrTypes;
import dev.quern.builtin.Overload;
import dev.quern.builtin.type.ScalarType;
import dev.quern.ir.Comparison;
import dev.quern.ir.syntax.LlvmType;
import dev.quern.ir.syntax.Metadata;
import dev.quern.ir.syntax.Name;
import dev.quern.ir.syntax.Operand;
import dev.quern.ir.syntax.Statement;
import dev.quern.source.BuildException;
import dev.quern.spirv.Instruction;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/**
 * The translation of one instruction: its operands, and the statements that it becomes. Outside a
 * function those are constant expressions. A position is that of a word in the instruction.
 */
final class Code {
    final ModuleTranslator module;
    final Types types;
    final Instruction in;
    final Locals locals;

    private final @Nullable List<Statement> out;
    private final Map<String, Metadata> location;
    private final boolean mayContract;

    Code(
            ModuleTranslator module,
            Instruction in,
            Locals locals,
            @Nullable List<Statement> out,
            Map<String, Metadata> location,
            boolean mayContract) {
        this.module = module;
        this.in = in;
        this.locals = locals;
        this.out = out;
        this.location = location;
        this.mayContract = mayContract;
        types = module.types;
    }

    static Code forConstant(ModuleTranslator module, Instruction in) {
        return new Code(module, in, new Locals(), null, Map.of(), false);
    }

    /** The same instruction's code, to be run at the start of the function. */
    Code inPrologue() {
        return new Code(module, in, locals, locals.prologue, location, mayContract);
    }

    boolean isConstant() {
        return out == null;
    }

    BuildException unsupported(String what) {
        return module.declared.unsupported(in, what);
    }

    /** The type of the result. */
    LlvmType type() {
        return types.ofValue(in.word(1), in);
    }

    /** The type of a result that must be a number or a vector of them. */
    LlvmType numberType() {
        if (Types.bits(type()) == 0) throw in.malformed("cannot give " + type());
        return type();
    }

    /** The operand of a decoration of the result. */
    int decoration(int decoration, int absent) {
        return module.declared.decorations.operand(in.word(2), decoration, absent);
    }

    boolean isDecorated(int decoration) {
        return module.declared.decorations.has(in.word(2), decoration);
    }

    /** Gives the result its value, unless that is void. */
    void define(Operand value) {
        if (value.type().isVoid()) return;
        Locals.Local base = MemoryAccesses.derivesPointer(in) ? local(3) : null;
        boolean isVolatile =
                isDecorated(SpvDecorationVolatile) || (base != null && base.isVolatile());
        boolean isPacked =
                base != null && (base.isPacked() || MemoryAccesses.entersPackedStruct(this));
        locals.define(
                in.word(2),
                new Locals.Local(typed(value, type()), in.word(1), isVolatile, isPacked),
                in);
    }

    Locals.Local local(int position) {
        int id = in.word(position);
        Locals.Local local = locals.find(id);
        if (local != null) return local;
        Instruction definition = module.declared.definition(id, in);
        boolean isVolatile = module.declared.decorations.has(id, SpvDecorationVolatile);
        if (out == null || !WorkItems.isBuiltIn(module.declared, id))
            return new Locals.Local(
                    module.constants.of(id, in), definition.word(1), isVolatile, false);
        local =
                new Locals.Local(
                        WorkItems.copy(inPrologue(), definition), definition.word(1), false, false);
        locals.define(id, local, in);
        return local;
    }

    Operand value(int position) {
        return local(position).operand();
    }

    /** The values from a position up to another. */
    List<Operand> values(int from, int to) {
        var values = new ArrayList<Operand>();
        for (int i = from; i < to; i++) values.add(value(i));
        return values;
    }

    /** An operand that must be a number or a vector of them. */
    Operand number(int position) {
        Operand value = value(position);
        if (Types.bits(value.type()) == 0)
            throw in.malformed("has " + value.type() + " where a number belongs");
        return value;
    }

    /** An operand that must be a scalar integer. */
    Operand integer(int position) {
        Operand value = value(position);
        if (!(value.type() instanceof LlvmType.Int))
            throw in.malformed("has " + value.type() + " where an integer belongs");
        return value;
    }

    /** What an operand points to. */
    LlvmType pointee(int position) {
        return types.pointee(local(position).typeId(), in);
    }

    Operand typed(Operand value, LlvmType type) {
        if (value.type().equals(type)) return value;
        throw in.malformed("has " + value.type() + " where " + type + " belongs");
    }

    Operand constant(LlvmType type, long bits) {
        return Constants.bits(type, bits, in.index());
    }

    Operand i32(long value) {
        return constant(Types.I32, value);
    }

    Operand zero(LlvmType type) {
        return new Operand(type, Operand.Fill.ZERO, in.index());
    }

    Operand undefined(LlvmType type) {
        return new Operand(type, Operand.Fill.UNDEFINED, in.index());
    }

    /** The result of an instruction that has none. */
    Operand nothing() {
        return undefined(Types.VOID);
    }

    private Operand add(
            String name,
            String opcode,
            List<String> words,
            LlvmType type,
            LlvmType subject,
            List<Operand> operands,
            List<Name> labels,
            int alignment,
            Map<String, Metadata> attachments) {
        Name named = out == null || type.isVoid() ? null : locals.name(name, in.index());
        var statement =
                new Statement(
                        named,
                        opcode,
                        words,
                        type,
                        subject,
                        operands,
                        labels,
                        alignment,
                        attachments,
                        in.index());
        if (out == null) return new Operand(type, new Operand.Expression(statement), in.index());
        out.add(statement);
        if (named == null) return nothing();
        locals.note(named, statement);
        return new Operand(type, new Operand.Variable(named.text()), in.index());
    }

    /** Adds a phi or a terminator. */
    Operand add(
            String opcode,
            LlvmType type,
            List<Operand> operands,
            List<Name> labels,
            Map<String, Metadata> hints) {
        var attachments = new HashMap<>(location);
        attachments.putAll(hints);
        return add("", opcode, List.of(), type, Types.VOID, operands, labels, 0, attachments);
    }

    Operand access(
            String opcode, List<String> words, LlvmType type, int alignment, Operand... operands) {
        return add(
                "",
                opcode,
                words,
                type,
                Types.VOID,
                List.of(operands),
                List.of(),
                alignment,
                location);
    }

    Operand alloca(String name, LlvmType type, int alignment) {
        return add(
                name,
                "alloca",
                List.of(),
                types.pointer(AddressSpace.PRIVATE),
                type,
                List.of(),
                List.of(),
                alignment,
                location);
    }

    /** A {@code getelementptr}, whose operands are the pointer and the indices. */
    Operand address(boolean isInBounds, LlvmType pointee, List<Operand> operands) {
        List<String> words = isInBounds ? List.of("inbounds") : List.of();
        return add(
                "",
                "getelementptr",
                words,
                operands.getFirst().type(),
                pointee,
                operands,
                List.of(),
                0,
                location);
    }

    Operand emit(String opcode, LlvmType type, Operand... operands) {
        return access(opcode, List.of(), type, 0, operands);
    }

    /** An operation whose result has the type of its operands. */
    Operand op(String opcode, Operand... operands) {
        return emit(opcode, operands[0].type(), operands);
    }

    /** The same, with the flags that the instruction is decorated with. */
    Operand flagged(String opcode, Operand... operands) {
        return access(opcode, flags(operands[0].type()), operands[0].type(), 0, operands);
    }

    private List<String> flags(LlvmType type) {
        if (!Types.isFloat(type))
            return isDecorated(SpvDecorationNoSignedWrap) ? List.of("nsw") : List.of();
        int mode = decoration(SpvDecorationFPFastMathMode, 0);
        var words = new ArrayList<String>();
        if ((mode & SpvFPFastMathModeNotNaNMask) != 0) words.add("nnan");
        if ((mode & SpvFPFastMathModeNotInfMask) != 0) words.add("ninf");
        if ((mode & SpvFPFastMathModeNSZMask) != 0) words.add("nsz");
        if ((mode & SpvFPFastMathModeAllowRecipMask) != 0) words.add("arcp");
        if ((mode & SpvFPFastMathModeFastMask) != 0) words.add("fast");
        if ((mode & SpvFPFastMathModeAllowReassocMask) != 0) words.add("reassoc");
        if ((mode & SpvFPFastMathModeAllowContractMask) != 0
                || (mayContract && !isDecorated(SpvDecorationNoContraction))) words.add("contract");
        return words;
    }

    Operand compare(Comparison relation, Operand left, Operand right) {
        LlvmType truth = Types.withLanes(Types.I1, Types.lanes(left.type()));
        return access(
                relation.isFloat() ? "fcmp" : "icmp",
                List.of(relation.keyword()),
                truth,
                0,
                left,
                right);
    }

    /** Turns a builtin's integer into a boolean. */
    Operand isNonZero(Operand value) {
        return compare(Comparison.NE, value, zero(value.type()));
    }

    Operand select(Operand condition, Operand then, Operand otherwise) {
        return emit("select", then.type(), condition, then, typed(otherwise, then.type()));
    }

    /** Casts a value, unless it has the type already. */
    Operand cast(String opcode, Operand value, LlvmType type) {
        return value.type().equals(type) ? value : emit(opcode, type, value);
    }

    /** Truncates or extends an integer, or each lane, to the width of a type. */
    Operand resize(Operand value, LlvmType width, boolean isSigned) {
        LlvmType type = Types.withLanes(width, Types.lanes(value.type()));
        Long known = isSigned ? null : Constants.known(value);
        if (known != null && Types.bits(type) > 0) return constant(type, known);
        return cast(
                Types.bits(type) < Types.bits(value.type()) ? "trunc" : isSigned ? "sext" : "zext",
                value,
                type);
    }

    /** A member of an aggregate or a lane of a vector. */
    Operand extract(Operand composite, int index) {
        LlvmType member = Types.member(composite.type(), index, in);
        if (composite.term() instanceof Operand.Elements members)
            return members.elements().get(index);
        boolean isVector = composite.type() instanceof LlvmType.Vector;
        return emit(isVector ? "extractelement" : "extractvalue", member, composite, i32(index));
    }

    Operand insert(Operand composite, Operand member, int index) {
        boolean isVector = composite.type() instanceof LlvmType.Vector;
        return op(
                isVector ? "insertelement" : "insertvalue",
                composite,
                typed(member, Types.member(composite.type(), index, in)),
                i32(index));
    }

    /** The lanes of a vector, or a scalar alone. */
    List<Operand> lanes(Operand value) {
        if (!(value.type() instanceof LlvmType.Vector vector)) return List.of(value);
        var lanes = new ArrayList<Operand>();
        for (int i = 0; i < vector.lanes(); i++) lanes.add(extract(value, i));
        return lanes;
    }

    /** The composite with these members, or for a scalar type the one value. */
    Operand compose(LlvmType type, List<Operand> members) {
        if (Types.memberCount(type) == 0 && members.size() == 1)
            return typed(members.getFirst(), type);
        if (members.size() != Types.memberCount(type))
            throw in.malformed("has the wrong number of members for " + type);
        Operand composite = undefined(type);
        for (int i = 0; i < members.size(); i++) composite = insert(composite, members.get(i), i);
        return composite;
    }

    /** Calls a function or an intrinsic. The alignment is that of its pointer arguments. */
    Operand call(
            String callee,
            List<String> words,
            LlvmType result,
            int alignment,
            List<Operand> arguments) {
        var operands = new ArrayList<>(arguments);
        operands.addFirst(
                new Operand(
                        types.pointer(AddressSpace.PRIVATE),
                        new Operand.Symbol(callee),
                        in.index()));
        return add("", "call", words, result, Types.VOID, operands, List.of(), alignment, location);
    }

    /** Calls one of LLVM's intrinsics, whose name gets suffixes that tell its overloads apart. */
    Operand intrinsic(String name, LlvmType result, int alignment, Operand... arguments) {
        var full = new StringBuilder(name);
        for (Operand argument : arguments) {
            LlvmType type = argument.type();
            full.append(Types.lanes(type) > 1 ? ".v" + Types.lanes(type) : ".");
            if (type instanceof LlvmType.Pointer pointer) full.append('p').append(pointer.space());
            else full.append(Types.isFloat(type) ? 'f' : 'i').append(Types.bits(type));
        }
        return call(full.toString(), List.of(), result, alignment, List.of(arguments));
    }

    /** Calls the first overload of a builtin that takes these arguments. */
    Operand builtin(String name, Operand... arguments) {
        return builtin(name, _ -> true, List.of(arguments));
    }

    /** Calls the overload whose first parameter has a sign. */
    Operand builtin(String name, boolean isSigned, List<Operand> arguments) {
        return builtin(
                name,
                overload -> {
                    ScalarType first = overload.parameters().getFirst().scalar();
                    return first != null && first.isSigned() == isSigned;
                },
                arguments);
    }

    Operand builtin(String name, Predicate<Overload> chosen, List<Operand> arguments) {
        for (Overload overload : module.builtins.overloads(name)) {
            if (!takes(overload, arguments) || !chosen.test(overload)) continue;
            LlvmType result = resultOf(overload);
            return call(
                    module.declare(overload, in.index()),
                    Types.isFloat(result) ? flags(result) : List.of(),
                    result,
                    0,
                    arguments);
        }
        throw unsupported("'" + name + "' on " + arguments.stream().map(Operand::type).toList());
    }

    LlvmType resultOf(Overload overload) {
        return types.of(IrTypes.of(overload.result()));
    }

    private boolean takes(Overload overload, List<Operand> arguments) {
        int count = overload.parameters().size();
        if (overload.variadic() ? arguments.size() < count : arguments.size() != count)
            return false;
        for (int i = 0; i < count; i++) {
            if (!types.of(IrTypes.of(overload.parameters().get(i))).equals(arguments.get(i).type()))
                return false;
        }
        return true;
    }
}

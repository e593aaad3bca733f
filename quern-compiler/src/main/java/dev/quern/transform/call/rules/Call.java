package dev.quern.transform.call.rules;

import dev.quern.builtin.IrTypes;
import dev.quern.builtin.Overload;
import dev.quern.builtin.table.Builtins;
import dev.quern.builtin.type.CType;
import dev.quern.ir.Builder;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Module;
import dev.quern.ir.Op;
import dev.quern.ir.Type;
import dev.quern.ir.Value;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

/** A call of a builtin, with the remarks that rules have made about it. */
public final class Call {
    private final Inst inst;
    private final Overload overload;
    private final Builtins builtins;
    private final List<String> remarks = new ArrayList<>(0);

    private Call(Inst inst, Overload overload, Builtins builtins) {
        this.inst = inst;
        this.overload = overload;
        this.builtins = builtins;
    }

    /** Null unless the instruction calls a builtin, and with the builtin's own types. */
    public static @Nullable Call of(Inst inst, Builtins builtins) {
        if (inst.op() != Op.CALL || !inst.callee().isDeclaration()) return null;
        Overload overload = builtins.forSymbol(inst.callee().name());
        if (overload == null || overload.parameters().size() != inst.operandCount()) return null;
        for (int i = 0; i < inst.operandCount(); i++) {
            if (!isNumeric(overload.parameters().get(i), inst.operand(i).type(), true)) return null;
        }
        return isNumeric(overload.result(), inst.type(), false)
                ? new Call(inst, overload, builtins)
                : null;
    }

    private static boolean isNumeric(CType declared, Type actual, boolean orPointer) {
        if (declared.scalar() != null) return IrTypes.of(declared).equals(actual);
        return orPointer && actual.isPointer();
    }

    public Inst inst() {
        return inst;
    }

    public Overload overload() {
        return overload;
    }

    public String name() {
        return overload.name();
    }

    /** {@code native_}, {@code half_} or nothing. */
    String prefix() {
        return name().startsWith("native_") ? "native_" : name().startsWith("half_") ? "half_" : "";
    }

    String baseName() {
        return name().substring(prefix().length());
    }

    public Type type() {
        return inst.type();
    }

    public Value argument(int index) {
        return inst.operand(index);
    }

    /** A builder ahead of the call, with its location and fast-math flags. */
    public Builder builder() {
        Builder b = Builder.before(inst);
        b.setMathFlags(inst.flags());
        return b;
    }

    /** Whether a builtin can be called: the program has not taken its symbol for a function. */
    public boolean canCall(String name, CType... parameters) {
        Overload other = builtins.exactly(name, List.of(parameters));
        if (other == null) return false;
        Function known = module().function(other.mangledName());
        return known == null
                || (known.isDeclaration() && known.params().size() == parameters.length);
    }

    /** Declares a builtin that {@link #canCall} has allowed. */
    public Function declare(String name, CType... parameters) {
        Overload other = builtins.exactly(name, List.of(parameters));
        if (other == null) throw new IllegalArgumentException("no overload of " + name + " fits");
        return other.declareIn(module());
    }

    /** As {@link #canCall}, for a function of one argument of this call's type. */
    public boolean canApply(String name) {
        return canCall(name, overload.result());
    }

    /** Calls a builtin of one argument of this call's type. */
    public Inst apply(Builder b, String name, Value x) {
        return b.call(declare(name, overload.result()), x);
    }

    /** Stores a value through the last argument, as the call would have. */
    public void storeSecondResult(Value value) {
        builder().store(argument(inst.operandCount() - 1), value, IrTypes.alignment(value.type()));
    }

    private Module module() {
        return inst.parent().function().module();
    }

    boolean has(Freedom freedom) {
        return inst.has(freedom.flags);
    }

    /**
     * Whether the call has these fast-math flags. A remark tells of the rewrite, or of what it
     * needs.
     */
    boolean permits(String rewrite, Freedom... needed) {
        var missing = new StringJoiner(" and ");
        for (Freedom freedom : needed) {
            if (!has(freedom)) missing.add(freedom.option.spelling());
        }
        boolean permitted = missing.length() == 0;
        remarks.add(permitted ? "rewrote " + rewrite : missing + " would rewrite " + rewrite);
        return permitted;
    }

    /** Notes a rewrite that needs no fast-math flag, and returns its result. */
    Value rewrote(String rewrite, Value result) {
        permits(rewrite);
        return result;
    }

    void remark(String message) {
        remarks.add(message);
    }

    public List<String> remarks() {
        return remarks;
    }
}

package dev.quern.front.c.check;

import dev.quern.abi.AddressSpace;
import dev.quern.builtin.type.AtomicType;
import dev.quern.builtin.type.BlockType;
import dev.quern.builtin.type.CType;
import dev.quern.builtin.type.ImageType;
import dev.quern.builtin.type.OpaqueType;
import dev.quern.builtin.type.PipeType;
import dev.quern.builtin.type.QualType;
import dev.quern.builtin.type.SpecialType;
import dev.quern.builtin.type.StructType;
import dev.quern.front.c.syntax.Declarator;
import dev.quern.front.c.syntax.Specifiers.Storage;
import dev.quern.front.c.tree.FunctionSymbol;
import dev.quern.source.Span;

import org.jspecify.annotations.Nullable;

/** Which variables OpenCL C allows where, and in what address space (OpenCL C 6.7 and 6.11). */
final class VariableRules {
    private final Checker checker;
    private final String name;
    private final Span span;
    private final Storage storage;
    private final boolean initialized;

    VariableRules(Checker checker, Declarator declarator, Storage storage, boolean initialized) {
        this.checker = checker;
        this.name = declarator.name();
        this.span = declarator.span();
        this.storage = storage;
        this.initialized = initialized;
    }

    /** The variable's type with its address space; the error type after a report. */
    QualType apply(QualType declared) {
        CType type = declared.type();
        if (type.isError()) return declared;
        if (type instanceof BlockType) return block(type);
        AddressSpace space = spaceOf(declared);
        String fault = typeFault(declared, space);
        if (fault == null) fault = isAutomatic() ? automaticFault(space) : staticFault(space);
        if (fault == null) fault = initializerFault(type, space);
        if (fault != null) return checker.typeError(span, fault);
        return checker.allowsValuesOf(type, span)
                ? declared.in(space)
                : QualType.of(SpecialType.ERROR);
    }

    /** A block takes no memory, so its address space only tells whether it may capture anything. */
    private QualType block(CType type) {
        if (storage == Storage.EXTERN) return checker.typeError(span, "a block cannot be extern");
        if (!initialized)
            return checker.typeError(span, "the block '" + name + "' needs an initialiser");
        return QualType.of(type, isAutomatic() ? AddressSpace.PRIVATE : AddressSpace.CONSTANT);
    }

    private boolean isAutomatic() {
        return checker.symbols.depth() > 0 && storage == Storage.NONE;
    }

    private AddressSpace spaceOf(QualType declared) {
        AddressSpace written = declared.space();
        if (written != null) return written;
        if (isAutomatic()) return AddressSpace.PRIVATE;
        return declared.type().equals(OpaqueType.SAMPLER)
                ? AddressSpace.CONSTANT
                : AddressSpace.GLOBAL;
    }

    private @Nullable String typeFault(QualType declared, AddressSpace space) {
        CType type = declared.type();
        if (type.isVoid()
                || (type instanceof StructType
                        && !type.isComplete()
                        && (initialized || storage != Storage.EXTERN))) {
            return "the variable '" + name + "' has the incomplete type '" + type + "'";
        }
        if (type instanceof ImageType) return "an image can only be a function's parameter";
        if (type instanceof PipeType) return "a pipe can only be a function's parameter";
        if (type.equals(OpaqueType.RESERVATION)
                && space != AddressSpace.PRIVATE
                && space != AddressSpace.LOCAL)
            return "a reservation can only be a private or local variable";
        if (type.equals(OpaqueType.EVENT) && space != AddressSpace.PRIVATE)
            return "an event can only be a private variable";
        if (!type.equals(OpaqueType.SAMPLER)) return null;
        if (space != AddressSpace.PRIVATE && space != AddressSpace.CONSTANT)
            return "a sampler cannot be " + space.keyword();
        return isAutomatic() || declared.isConst() || declared.space() != null
                ? null
                : "a program-scope sampler must be const or constant";
    }

    private @Nullable String automaticFault(AddressSpace space) {
        if (space == AddressSpace.PRIVATE) return null;
        if (space == AddressSpace.GLOBAL || space == AddressSpace.GENERIC)
            return "a function's variable cannot be " + space.keyword();
        if (checker.dialect.library()) return null;
        if (checker.body == null || !checker.body.function().is(FunctionSymbol.Property.KERNEL)) {
            return "only a kernel can declare a " + space.keyword() + " variable";
        }
        return checker.symbols.depth() == 1
                ? null
                : "a "
                        + space.keyword()
                        + " variable must be declared in the kernel's outermost block";
    }

    private @Nullable String staticFault(AddressSpace space) {
        Dialect dialect = checker.dialect;
        if (dialect.library()) return null;
        if (storage != Storage.NONE && dialect.version() < 120)
            return "'static' and 'extern' need OpenCL C 1.2 or later";
        if (checker.symbols.depth() > 0 && storage == Storage.STATIC && dialect.version() < 200) {
            return "a static variable in a function needs OpenCL C 2.0 or later";
        }
        if (space == AddressSpace.CONSTANT
                || (space == AddressSpace.GLOBAL && dialect.hasGlobalVariables())) return null;
        String kind =
                checker.symbols.depth() == 0
                        ? "program-scope"
                        : storage == Storage.STATIC ? "static" : "extern";
        return "the %s variable '%s' must be in the %sconstant address space"
                .formatted(kind, name, dialect.hasGlobalVariables() ? "global or " : "");
    }

    private @Nullable String initializerFault(CType type, AddressSpace space) {
        if (!initialized) {
            boolean needsOne = space == AddressSpace.CONSTANT && storage != Storage.EXTERN;
            return needsOne ? "the constant variable '" + name + "' needs an initialiser" : null;
        }
        if (space == AddressSpace.LOCAL) return "a local variable cannot have an initialiser";
        if (storage == Storage.EXTERN && checker.symbols.depth() > 0)
            return "an extern variable in a function cannot have an initialiser";
        return type instanceof AtomicType && space != AddressSpace.GLOBAL
                ? "only a global atomic can have an initialiser; use atomic_init"
                : null;
    }
}

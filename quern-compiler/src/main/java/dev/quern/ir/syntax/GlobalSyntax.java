package dev.quern.ir.syntax;

import org.jspecify.annotations.Nullable;

import java.util.Map;

/** A global variable. One with no initial value is defined in another module. */
public record GlobalSyntax(
        String name,
        int space,
        boolean isConstant,
        LlvmType type,
        @Nullable Operand value,
        int alignment,
        Map<String, Metadata> attachments,
        int offset) {}

package dev.quern.ir.syntax;

import org.jspecify.annotations.Nullable;

import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * A function's definition or, with no blocks, its declaration.
 *
 * @param attributes its linkage, convention and attributes, with those of the groups it names
 */
public record FunctionSyntax(
        String name,
        LlvmType result,
        List<Formal> parameters,
        boolean isVariadic,
        Set<String> attributes,
        Map<String, Metadata> attachments,
        List<Labelled> blocks,
        int offset) {

    /** A parameter, with the type that it passes by value and the alignment it promises, or 0. */
    public record Formal(Name name, LlvmType type, @Nullable LlvmType byValue, int alignment) {}

    /** A basic block. */
    public record Labelled(Name label, List<Statement> statements) {}
}

package dev.quern.ir.syntax;

import dev.quern.source.Source;
import dev.quern.source.Span;

import java.util.List;
import java.util.Map;

/**
 * A parsed file.
 *
 * @param triple the target, or empty
 * @param types the named types, by name
 * @param aliases what each alias stands for
 */
public record ModuleSyntax(
        Source source,
        String triple,
        int pointerBits,
        Map<String, LlvmType> types,
        List<GlobalSyntax> globals,
        Map<String, Operand> aliases,
        List<FunctionSyntax> functions,
        MetadataTable metadata) {

    /** The word that starts at an offset. */
    public Span span(int offset) {
        return span(source, offset);
    }

    static Span span(Source source, int offset) {
        String text = source.text();
        int stop = Math.min(offset + 1, text.length());
        while (stop < text.length() && Characters.isNameCharacter(text.charAt(stop))) stop++;
        return new Span(source, offset, stop);
    }
}

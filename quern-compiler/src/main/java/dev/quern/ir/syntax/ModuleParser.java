package dev.quern.ir.syntax;

import dev.quern.ir.syntax.Lexer.Kind;
import dev.quern.source.BuildException;
import dev.quern.source.Diagnostic;
import dev.quern.source.Source;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Parses a file of LLVM's text. */
public final class ModuleParser {
    private final Lexer in;
    private final Map<String, Integer> typeOffsets = new HashMap<>();
    private final List<GlobalSyntax> globals = new ArrayList<>();
    private final Map<String, Operand> aliases = new HashMap<>();
    private final List<FunctionSyntax> functions = new ArrayList<>();
    private final Map<String, Set<String>> groups = new HashMap<>();
    private final MetadataTable metadata = new MetadataTable();
    private final Set<String> symbols = new HashSet<>();
    private String triple = "";

    private ModuleParser(Source source) {
        in = new Lexer(source);
    }

    /**
     * Parses a module.
     *
     * @throws BuildException at the first fault
     */
    public static ModuleSyntax parse(Source source) {
        if (source.text().startsWith("BC\uFFFD")) {
            throw new BuildException(
                    Diagnostic.error(null, source + " is LLVM bitcode, not text")
                            .help("give it a name that ends in .bc"));
        }
        var parser = new ModuleParser(source);
        parser.findTypesAndTarget();
        return parser.module(source);
    }

    /** Types may be used ahead of their definitions, and their sizes depend on the target. */
    private void findTypesAndTarget() {
        while (in.kind() != Kind.END) {
            if (in.kind() == Kind.LOCAL) {
                String name = in.take(Kind.LOCAL, "a name");
                if (in.accept("=") && in.accept("type")) typeOffsets.put(name, in.offset());
            } else if (in.accept("target")) {
                if (in.accept("triple") && in.accept("="))
                    triple = in.take(Kind.STRING, "a target");
            } else {
                in.next();
            }
        }
        in.seek(0);
    }

    private ModuleSyntax module(Source source) {
        boolean narrow =
                triple.equals("spir") || triple.startsWith("spir-") || triple.startsWith("spirv32");
        int pointerBits = narrow ? 32 : 64;
        var types = new TypeParser(in, pointerBits, typeOffsets);
        var values = new OperandParser(in, types);
        while (in.kind() != Kind.END) item(types, values);
        for (FunctionSyntax function : functions) {
            for (String word : List.copyOf(function.attributes())) {
                function.attributes().addAll(groups.getOrDefault(word, Set.of()));
            }
        }
        return new ModuleSyntax(
                source, triple, pointerBits, types.named(), globals, aliases, functions, metadata);
    }

    private void item(TypeParser types, OperandParser values) {
        if (in.kind() == Kind.METADATA) {
            String id = in.take(Kind.METADATA, "metadata");
            in.expect("=");
            metadata.define(id, MetadataParser.node(in));
        } else if (in.kind() == Kind.LOCAL) {
            String name = in.take(Kind.LOCAL, "a type's name");
            in.expect("=");
            in.expect("type");
            types.definition(name);
        } else if (in.kind() == Kind.GLOBAL) {
            global(types, values);
        } else if (in.at("define") || in.at("declare")) {
            functions.add(new FunctionParser(in, types, values).parse());
            claim(functions.getLast().name(), functions.getLast().offset());
        } else if (in.accept("attributes")) {
            String id = in.take(Kind.GROUP, "an attribute group");
            in.expect("=");
            in.expect("{");
            groups.put("#" + id, Attributes.parse(in, types).words);
            in.expect("}");
        } else if (isIgnored()) {
            in.skipLine();
        } else {
            throw in.expected("a function, a global, a type or metadata");
        }
    }

    /** The target, which is known already; a comdat; a summary; or another aid to linking. */
    private boolean isIgnored() {
        if (in.kind() != Kind.WORD) return in.at("^");
        return in.at("target")
                || in.at("source_filename")
                || in.at("module")
                || in.value().startsWith("$")
                || in.value().startsWith("uselistorder");
    }

    private void claim(String name, int at) {
        if (!symbols.add(name)) throw in.error(at, "@" + name + " is defined twice");
    }

    private void global(TypeParser types, OperandParser values) {
        int at = in.offset();
        String name = in.take(Kind.GLOBAL, "a name");
        claim(name, at);
        in.expect("=");
        Attributes attributes = Attributes.parse(in, types);
        if (in.accept("alias") || in.accept("ifunc")) {
            types.type();
            in.expect(",");
            aliases.put(name, values.constant(types.atType() ? types.type() : types.pointer(0)));
            while (in.accept(",")) Attributes.parse(in, types);
            return;
        }
        boolean isConstant = in.accept("constant");
        if (!isConstant) in.expect("global");
        LlvmType type = types.type();
        boolean isExternal =
                attributes.words.contains("external") || attributes.words.contains("extern_weak");
        Operand value = isExternal ? null : values.constant(type);
        int alignment = 0;
        while (in.acceptSeparator())
            alignment = Math.max(alignment, Attributes.parse(in, types).alignment);
        Map<String, Metadata> attachments = MetadataParser.attachments(in);
        Attributes.parse(in, types);
        if (alignment == 0) alignment = type.alignment();
        int space = attributes.space;
        globals.add(
                new GlobalSyntax(name, space, isConstant, type, value, alignment, attachments, at));
    }
}

package dev.quern.ir.text;

import dev.quern.abi.DataLayout;
import dev.quern.abi.KernelInfo;
import dev.quern.abi.Parameter;
import dev.quern.ir.Function;
import dev.quern.ir.Location;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Numbers a module's metadata nodes. Each method returns the reference to a node. */
final class MetadataPrinter {
    private final List<String> nodes = new ArrayList<>();
    private final Map<String, String> references = new HashMap<>();
    private String compileUnit = "";

    private String nextReference() {
        return "!".concat(Integer.toString(nodes.size()));
    }

    private String distinct(String body) {
        String reference = nextReference();
        nodes.add("distinct ".concat(body));
        return reference;
    }

    private String node(String body) {
        String known = references.putIfAbsent(body, nextReference());
        if (known != null) return known;
        String reference = nextReference();
        nodes.add(body);
        return reference;
    }

    private static String braces(List<String> items) {
        return "!{".concat(String.join(", ", items)).concat("}");
    }

    String tuple(List<String> items) {
        return node(braces(items));
    }

    private String tuple(String... items) {
        return tuple(List.of(items));
    }

    static String text(String text) {
        return "!".concat(Syntax.quote(text));
    }

    private static String number(long value) {
        return "i64 ".concat(Long.toString(value));
    }

    private static String truth(boolean value) {
        return value ? "i1 true" : "i1 false";
    }

    /** A type-based alias tag. Classes are siblings in the type tree, so no two of them alias. */
    String aliasTag(int aliasClass) {
        String type = tuple(text(Integer.toString(aliasClass)), tuple(text("quern")), number(0));
        return tuple(type, type, number(0));
    }

    String loop(boolean unroll) {
        String hint = tuple(text(unroll ? "llvm.loop.unroll.enable" : "llvm.loop.unroll.disable"));
        return distinct(braces(List.of(nextReference(), hint)));
    }

    private String file(String name) {
        return node("!DIFile(filename: " + Syntax.quote(name) + ", directory: \"\")");
    }

    /** The scope of a function's source locations. Line 0 says that it has none of its own. */
    String subprogram(Function fn, Location location) {
        String file = file(location.file());
        if (compileUnit.isEmpty()) {
            String unit = "language: DW_LANG_OpenCL, file: " + file;
            compileUnit = distinct("!DICompileUnit(" + unit + ", emissionKind: LineTablesOnly)");
        }
        return distinct(
                "!DISubprogram(name: "
                        + Syntax.quote(fn.name())
                        + (", file: " + file + ", line: " + location.line())
                        + (", type: " + node("!DISubroutineType(types: !{})"))
                        + (", spFlags: DISPFlagDefinition, unit: " + compileUnit + ")"));
    }

    /** The scope of a function's locations in a file other than its own. */
    String fileScope(String subprogram, String file) {
        String place = "scope: " + subprogram + ", file: " + file(file);
        return node("!DILexicalBlockFile(" + place + ", discriminator: 0)");
    }

    String kernel(KernelInfo info) {
        var parameters = new ArrayList<String>();
        for (Parameter parameter : info.parameters()) {
            String kind = kind(parameter.kind());
            parameters.add(tuple(text(parameter.name()), text(parameter.typeName()), kind));
        }
        var groupSize = new ArrayList<String>();
        for (int size : info.requiredGroupSize()) groupSize.add(number(size));
        return tuple(
                text(info.name()),
                braces(parameters),
                braces(groupSize),
                number(info.requiredSubGroupSize()),
                text(info.attributes()));
    }

    private String kind(Parameter.Kind kind) {
        return switch (kind) {
            case Parameter.ByValue value -> tuple(text("value"), layout(value.layout()));
            case Parameter.Pointer pointer ->
                    tuple(
                            text("pointer"),
                            text(pointer.space().keyword()),
                            layout(pointer.element()),
                            truth(pointer.isConst()),
                            truth(pointer.isRestrict()),
                            truth(pointer.isVolatile()));
            case Parameter.Image image ->
                    tuple(
                            text("image"),
                            text(image.shape().keyword()),
                            text(image.access().keyword()));
            case Parameter.Sampler _ -> tuple(text("sampler"));
            case Parameter.Pipe pipe ->
                    tuple(text("pipe"), text(pipe.access().keyword()), layout(pipe.packet()));
        };
    }

    private String layout(DataLayout layout) {
        return switch (layout) {
            case DataLayout.Numeric numeric ->
                    tuple(text(numeric.scalar().keyword()), number(numeric.lanes()));
            case DataLayout.Array array ->
                    tuple(text("array"), layout(array.element()), number(array.length()));
            case DataLayout.Opaque opaque -> tuple(text("opaque"), number(opaque.size()));
            case DataLayout.Struct struct -> struct(struct);
        };
    }

    private String struct(DataLayout.Struct struct) {
        var fields = new ArrayList<String>();
        for (DataLayout.Field field : struct.fields()) {
            fields.add(tuple(text(field.name()), number(field.offset()), layout(field.layout())));
        }
        return tuple(
                text(struct.isUnion() ? "union" : "struct"),
                text(struct.name()),
                braces(fields),
                number(struct.size()));
    }

    void print(StringBuilder out, boolean withVersions) {
        if (nodes.isEmpty()) return;
        out.append('\n');
        if (withVersions) {
            out.append("!opencl.ocl.version = !{").append(tuple("i32 3", "i32 0")).append("}\n");
            out.append("!opencl.spir.version = !{").append(tuple("i32 2", "i32 0")).append("}\n");
        }
        if (!compileUnit.isEmpty()) {
            out.append("!llvm.dbg.cu = !{").append(compileUnit).append("}\n");
            String version = tuple("i32 2", text("Debug Info Version"), "i32 3");
            out.append("!llvm.module.flags = !{").append(version).append("}\n");
        }
        for (int i = 0; i < nodes.size(); i++) {
            out.append('!').append(i).append(" = ").append(nodes.get(i)).append('\n');
        }
    }
}

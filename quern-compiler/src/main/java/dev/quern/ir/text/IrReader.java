package dev.quern.ir.text;

import dev.quern.abi.AddressSpace;
import dev.quern.analysis.CallGraph;
import dev.quern.ir.Function;
import dev.quern.ir.Global;
import dev.quern.ir.Inst;
import dev.quern.ir.Module;
import dev.quern.ir.Type;
import dev.quern.ir.text.Lexer.Kind;
import dev.quern.ir.verify.Verifier;
import dev.quern.ir.verify.Violation;
import dev.quern.source.BuildException;
import dev.quern.source.Diagnostic;
import dev.quern.source.Source;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;

/**
 * Reads LLVM's text. Anything may refer ahead, so there are three rounds: the first gathers types,
 * attribute groups and metadata, the second declares globals and functions, and the third fills in
 * their contents.
 */
public final class IrReader {
    final Lexer in;
    final Module module;
    final TypeReader types;
    final ConstantReader constants;
    final MetadataReader metadata;

    /** Where each instruction was written. */
    final IdentityHashMap<Inst, Integer> instOffsets = new IdentityHashMap<>();

    private final Map<String, Integer> symbolOffsets = new HashMap<>();
    private final Map<String, Attributes> groups = new HashMap<>();
    private final List<Runnable> contents = new ArrayList<>();

    private IrReader(Source source) {
        in = new Lexer(source);
        module = new Module(readTarget(in));
        types = new TypeReader(in, module.pointerBits());
        constants = new ConstantReader(in, types, module);
        metadata = new MetadataReader(in);
    }

    /**
     * Reads and verifies a module.
     *
     * @throws BuildException at the first fault of syntax, or with every violation of the IR's
     *     rules
     */
    public static Module read(Source source) {
        var reader = new IrReader(source);
        for (int offset : reader.gather()) reader.declare(offset);
        for (Runnable content : reader.contents) content.run();
        reader.verify();
        return reader.module;
    }

    /** Reads the lines ahead of all definitions, and gives the width of a pointer. */
    private static int readTarget(Lexer in) {
        String triple = "spir64";
        for (; in.at("target") || in.at("source_filename"); in.skipLine()) {
            in.next();
            if (!in.accept("triple")) continue;
            in.expect("=");
            triple = in.value();
            if (in.kind() != Kind.STRING || !triple.startsWith("spir")) {
                throw in.error("only the spir and spir64 targets are supported");
            }
        }
        return triple.startsWith("spir64") || triple.startsWith("spirv64") ? 64 : 32;
    }

    /** The first round. Gives the offsets of the globals and functions. */
    private List<Integer> gather() {
        var symbols = new ArrayList<Integer>();
        while (in.kind() != Kind.END) {
            if (in.kind() == Kind.METADATA) {
                metadata.readDefinition();
            } else if (in.kind() == Kind.LOCAL) {
                gatherType();
            } else if (in.accept("attributes")) {
                gatherGroup();
            } else if (in.kind() == Kind.GLOBAL || in.at("declare") || in.at("define")) {
                symbols.add(in.offset());
                if (in.at("define")) skipDefinition();
                else in.skipLine();
            } else {
                throw in.expected("a function, a global, a type or metadata");
            }
        }
        return symbols;
    }

    private void gatherType() {
        String name = in.take(Kind.LOCAL, "a type's name");
        in.expect("=");
        in.expect("type");
        types.define(name, in.offset());
        in.skipLine();
    }

    private void gatherGroup() {
        String id = in.take(Kind.GROUP, "an attribute group");
        in.expect("=");
        in.expect("{");
        groups.put(id, Attributes.read(in, types));
        in.expect("}");
    }

    private void skipDefinition() {
        while (in.kind() != Kind.GLOBAL && in.kind() != Kind.END) in.next();
        in.take(Kind.GLOBAL, "the function's name");
        in.skipBrackets("(", ")");
        while (!in.at("{") && in.kind() != Kind.END) {
            if (in.accept("!") && in.at("{")) in.skipBrackets("{", "}");
            else in.next();
        }
        in.skipBrackets("{", "}");
    }

    private void declare(int offset) {
        in.seek(offset);
        if (in.kind() == Kind.GLOBAL) declareGlobal();
        else declareFunction();
    }

    private String readNewName() {
        int at = in.offset();
        String name = in.take(Kind.GLOBAL, "a name");
        if (symbolOffsets.put(name, at) != null)
            throw in.error(at, "@" + name + " is defined twice");
        return name;
    }

    private void declareGlobal() {
        String name = readNewName();
        in.expect("=");
        AddressSpace space = AddressSpace.PRIVATE;
        while (!in.at("global") && !in.at("constant")) {
            if (in.at("external")) throw in.error("a global must be defined in the module");
            if (in.at("addrspace")) space = types.addressSpace();
            else in.take(Kind.WORD, "'global' or 'constant'");
        }
        boolean readOnly = in.take(Kind.WORD, "'global' or 'constant'").equals("constant");
        Shape shape = types.shape();
        int value = in.offset();
        int alignment = shape.alignment();
        String sourceName = name;
        while (!in.startsLine() && in.kind() != Kind.END) {
            if (in.accept("align")) alignment = Attributes.alignment(in);
            else if (in.accept("!quern.name"))
                sourceName = metadata.text(metadata.item(metadata.node(), 0));
            else in.next();
        }
        var global = new Global(name, sourceName, space, shape.size(), alignment, readOnly);
        module.addGlobal(global);
        contents.add(() -> {
            in.seek(value);
            constants.initialize(global, shape);
        });
    }

    private void declareFunction() {
        boolean defines = in.take(Kind.WORD, "'define' or 'declare'").equals("define");
        int start = in.offset();
        while (in.kind() != Kind.GLOBAL && in.kind() != Kind.END) in.next();
        if (CallReader.isIntrinsic(in.value())) {
            if (defines) throw in.error("an intrinsic cannot be defined");
            return;
        }
        in.seek(start);
        boolean isKernel = Attributes.read(in, types).isKernel;
        Type result = types.type();
        int at = in.offset();
        var body = new FunctionReader(this, readNewName(), result);
        Function fn = body.function();
        Attributes attributes = Attributes.read(in, types);
        fn.traits().addAll(attributes.traits);
        for (String id : attributes.groups) {
            fn.traits().addAll(groups.getOrDefault(id, attributes).traits);
        }
        if (!defines) return;
        // A definition's body shows whether it is convergent.
        fn.traits().remove(Function.Trait.CONVERGENT);
        readFunctionMetadata(fn, isKernel, at);
        int offset = in.offset();
        contents.add(() -> body.readBody(offset));
    }

    private void readFunctionMetadata(Function fn, boolean isKernel, int at) {
        var attached = new HashMap<String, Metadata>();
        while (in.kind() == Kind.METADATA)
            attached.put(in.take(Kind.METADATA, "metadata"), metadata.node());
        Metadata subprogram = attached.get("dbg");
        if (subprogram != null)
            fn.setLocation(metadata.location(subprogram, attached.get("quern.column")));
        if (!isKernel) return;
        Metadata description = attached.get("quern.kernel");
        try {
            fn.setKernelInfo(
                    description == null
                            ? KernelReader.inferred(fn)
                            : new KernelReader(in, metadata).described(fn, description));
        } catch (IllegalArgumentException e) {
            throw in.error(at, "this kernel has no valid interface: " + e.getMessage());
        }
    }

    private void verify() {
        var violations = new ArrayList<>(Verifier.verify(module));
        var finished = new HashSet<Function>();
        for (Function fn : CallGraph.calleesFirst(module.functions())) {
            for (Inst call : CallGraph.calls(fn)) {
                if (!finished.contains(call.callee())) {
                    violations.add(new Violation(fn.name(), call, "is recursive"));
                }
            }
            finished.add(fn);
        }
        if (!violations.isEmpty())
            throw new BuildException(violations.stream().map(this::explain).toList());
    }

    private Diagnostic explain(Violation violation) {
        int symbol = symbolOffsets.getOrDefault(violation.symbol(), 0);
        Inst inst = violation.inst();
        String message = "in @" + violation.symbol() + ": ";
        if (inst == null) return Diagnostic.error(in.span(symbol), message + violation.message());
        Diagnostic error =
                Diagnostic.error(
                        in.span(instOffsets.getOrDefault(inst, symbol)),
                        message + "this " + inst.op().text() + " " + violation.message());
        return inst.location() == null
                ? error
                : error.note("it was compiled from " + inst.location());
    }
}

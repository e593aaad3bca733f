package dev.quern.runtime.core;

import dev.quern.compiler.Compiler;
import dev.quern.front.link.ModuleLinker;
import dev.quern.front.link.ObjectFile;
import dev.quern.ir.Module;
import dev.quern.options.BuildOptions;
import dev.quern.options.Features;
import dev.quern.options.Flag;
import dev.quern.runtime.spi.BackendInfo;
import dev.quern.runtime.spi.CodedException;
import dev.quern.runtime.spi.ErrorCode;
import dev.quern.source.BuildException;
import dev.quern.source.Diagnostic;
import dev.quern.source.IncludeResolver;
import dev.quern.source.ObjectContainer;
import dev.quern.source.Source;
import dev.quern.transform.Remarks;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * A program as portable IR, in one of the states that follow its source. It belongs to no device
 * and never changes. A failure's cause is the {@link BuildException} with the diagnostics.
 */
public final class Binary {
    /** What a binary is good for. */
    public enum Kind {
        /** Compiled, and yet to be linked. */
        OBJECT,
        /** Linked, but it may leave symbols undefined, and can be linked again. */
        LIBRARY,
        /** Ready for {@link DeviceProgram#load}. */
        EXECUTABLE
    }

    // Comments after an object's heading. A file that has neither is an object.
    private static final String KIND = "; kind ";
    private static final String OPTIONS = "; options ";

    private final Kind kind;
    private final String name;
    private final Module module;
    private final BuildOptions options;
    private final List<Diagnostic> warnings;

    // Where remarks find the lines that they quote.
    private final List<Source> sources;
    private final IncludeResolver includes;

    private Binary(
            Kind kind,
            String name,
            Module module,
            BuildOptions options,
            List<Diagnostic> warnings,
            List<Source> sources,
            IncludeResolver includes) {
        this.kind = kind;
        this.name = name;
        this.module = module;
        this.options = options;
        this.warnings = warnings;
        // Only remarks need these, and a resolver may keep much else reachable.
        this.sources = options.has(Flag.REMARKS) ? List.copyOf(sources) : List.of();
        this.includes = options.has(Flag.REMARKS) ? includes : IncludeResolver.none();
    }

    private Binary(Kind kind, String name, Module module, BuildOptions options) {
        this(kind, name, module, options, List.of(), List.of(), IncludeResolver.none());
    }

    /** Compiles and links OpenCL C sources, joined in order, or one source of IR. */
    public static Binary build(
            List<Source> sources,
            BuildOptions options,
            IncludeResolver includes,
            Features features) {
        return translate(Kind.EXECUTABLE, sources, options, includes, features);
    }

    /** Compiles the same into an object. */
    public static Binary compile(
            List<Source> sources,
            BuildOptions options,
            IncludeResolver includes,
            Features features) {
        return translate(Kind.OBJECT, sources, options.with(Flag.COMPILE_ONLY), includes, features);
    }

    private static Binary translate(
            Kind kind,
            List<Source> sources,
            BuildOptions options,
            IncludeResolver includes,
            Features features) {
        try {
            Compiler.Result built = new Compiler(features).compile(sources, options, includes);
            String name = sources.isEmpty() ? "<source>" : sources.getFirst().name();
            BuildOptions all = options;
            if (sources.size() == 1 && sources.getFirst().isObject()) {
                for (Flag flag : BuildOptions.parse(noted(sources.getFirst(), OPTIONS)).flags())
                    if (flag != Flag.COMPILE_ONLY) all = all.with(flag);
            }
            return new Binary(kind, name, built.module(), all, built.warnings(), sources, includes);
        } catch (BuildException e) {
            throw failure(
                    kind == Kind.OBJECT
                            ? ErrorCode.COMPILE_PROGRAM_FAILURE
                            : ErrorCode.BUILD_PROGRAM_FAILURE,
                    e);
        }
    }

    /** Links objects and libraries into a library or an executable. */
    public static Binary link(List<Binary> inputs, Kind kind, BuildOptions options) {
        if (inputs.isEmpty() || kind == Kind.OBJECT) {
            throw new CodedException(
                    ErrorCode.INVALID_VALUE,
                    "linking makes a library or an executable of at least one input");
        }
        if (inputs.stream().anyMatch(input -> input.kind == Kind.EXECUTABLE)) {
            throw new CodedException(ErrorCode.INVALID_OPERATION, "an executable cannot be linked");
        }
        BuildOptions linked = options;
        // These take effect only after linking.
        for (Flag flag :
                List.of(
                        Flag.CORRECTLY_ROUNDED_DIVIDE_SQRT,
                        Flag.UNIFORM_WORK_GROUP_SIZE,
                        Flag.KERNEL_ARG_INFO)) {
            if (inputs.stream().anyMatch(input -> input.options.has(flag)))
                linked = linked.with(flag);
        }
        List<ObjectFile> objects = inputs.stream().map(Binary::objectFile).toList();
        try {
            Module module =
                    kind == Kind.LIBRARY
                            ? ModuleLinker.library(objects)
                            : ModuleLinker.program(objects);
            return new Binary(kind, inputs.getFirst().name, module, linked);
        } catch (BuildException e) {
            throw failure(ErrorCode.LINK_PROGRAM_FAILURE, e);
        }
    }

    private ObjectFile objectFile() {
        return new ObjectFile(name, module, options.has(Flag.CORRECTLY_ROUNDED_DIVIDE_SQRT));
    }

    /** The bytes of an object file, which also records the kind and the flags. */
    public byte[] save() {
        var heading =
                new StringBuilder(ObjectContainer.HEADING).append(KIND).append(kind).append('\n');
        for (Flag flag : Flag.values()) {
            if (options.has(flag)) heading.append(OPTIONS).append(flag.spelling()).append('\n');
        }
        return ObjectContainer.pack(
                heading + objectFile().text().substring(ObjectContainer.HEADING.length()));
    }

    /** Reads what {@link #save} gave, or an object or library from {@code quern clspv}. */
    public static Binary load(String name, byte[] bytes) {
        try {
            if (!ObjectContainer.isObject(bytes))
                throw new IOException(name + " is no Quern object");
            Source source = Source.decode(name, bytes);
            Kind kind = Kind.OBJECT;
            for (String word : noted(source, KIND)) kind = Kind.valueOf(word);
            var flags = new ArrayList<>(noted(source, OPTIONS));
            ObjectFile object = ObjectFile.read(source);
            if (object.roundsCorrectly()) flags.add(Flag.CORRECTLY_ROUNDED_DIVIDE_SQRT.spelling());
            return new Binary(kind, name, object.module(), BuildOptions.parse(flags));
        } catch (IOException | BuildException | IllegalArgumentException e) {
            throw failure(ErrorCode.INVALID_BINARY, e);
        }
    }

    /** The values of one kind of the comments that {@link #save} writes. */
    private static List<String> noted(Source object, String prefix) {
        return object.text()
                .lines()
                .takeWhile(line -> line.startsWith(";"))
                .filter(line -> line.startsWith(prefix))
                .map(line -> line.substring(prefix.length()))
                .toList();
    }

    private static CodedException failure(ErrorCode code, Exception cause) {
        return new CodedException(code, String.valueOf(cause.getMessage()), cause);
    }

    void requireRunsOn(BackendInfo device) {
        if (kind != Kind.EXECUTABLE) {
            throw new CodedException(
                    ErrorCode.INVALID_PROGRAM_EXECUTABLE,
                    name + " must be linked before it can run");
        }
        requireSuits(device);
    }

    /** Refuses a binary that was compiled for pointers of another width. */
    public void requireSuits(BackendInfo device) {
        int bits = device.features().pointerBits();
        if (module.pointerBits() == bits) return;
        String problem =
                "the program has %s-bit pointers, but device '%s' has %s-bit ones"
                        .formatted(module.pointerBits(), device.name(), bits);
        throw failure(
                ErrorCode.INVALID_BINARY, new BuildException(Diagnostic.error(null, problem)));
    }

    public Kind kind() {
        return kind;
    }

    public BuildOptions options() {
        return options;
    }

    public List<Diagnostic> warnings() {
        return warnings;
    }

    Module module() {
        return module;
    }

    Remarks newRemarks() {
        return Remarks.of(options, sources, includes);
    }
}

package dev.quern.bench.speed;

import dev.quern.cli.host.Argument;
import dev.quern.cli.host.Grid;
import dev.quern.cli.host.Host;
import dev.quern.cli.host.HostException;
import dev.quern.runtime.spi.NativeCall;
import dev.quern.source.Source;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.foreign.ValueLayout;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;

/**
 * Runs saxpy as a C loop that the system's compiler has optimised. Its memory lasts as long as the
 * process.
 */
final class CLoopHost implements Host, Host.Program {
    static final String NAME = "c";

    private final SymbolLookup library = compile();

    private static SymbolLookup compile() {
        try (InputStream source =
                Objects.requireNonNull(CLoopHost.class.getResourceAsStream("saxpy.c"))) {
            Path file = Files.createTempFile("saxpy", ".so");
            file.toFile().deleteOnExit();
            Process cc =
                    new ProcessBuilder(
                                    "cc",
                                    "-O3",
                                    "-march=native",
                                    "-fopenmp",
                                    "-shared",
                                    "-fPIC",
                                    "-xc",
                                    "-",
                                    "-o",
                                    file.toString())
                            .redirectError(ProcessBuilder.Redirect.INHERIT)
                            .start();
            try (OutputStream input = cc.getOutputStream()) {
                source.transferTo(input);
            }
            if (cc.onExit().join().exitValue() != 0)
                throw new HostException("cc cannot build an OpenMP library");
            return SymbolLookup.libraryLookup(file, Arena.global());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public Traits traits() {
        return new Traits(NAME, List.of(), 1, false);
    }

    @Override
    public Host.Program build(Source source, List<String> options) {
        return this;
    }

    @Override
    public Host.Launch prepare(String kernel, Grid grid, List<Argument> arguments) {
        MemorySegment function = library.findOrThrow(kernel);
        List<MemorySegment> data = arguments.stream().map(this::copy).toList();
        return new Host.Launch() {
            @Override
            public void run() {
                NativeCall.call(
                        function,
                        grid.global().getFirst(),
                        data.get(0).address(),
                        data.get(1).address(),
                        data.get(2).address());
            }

            @Override
            public MemorySegment read(int argument) {
                return MemorySegment.ofArray(data.get(argument).toArray(ValueLayout.JAVA_BYTE));
            }

            @Override
            public void close() {}
        };
    }

    private MemorySegment copy(Argument argument) {
        MemorySegment bytes =
                argument instanceof Argument.Buffer buffer
                        ? buffer.bytes()
                        : ((Argument.Value) argument).bytes();
        long address = NativeCall.call(library.findOrThrow("allocate"), bytes.byteSize());
        return MemorySegment.ofAddress(address).reinterpret(bytes.byteSize()).copyFrom(bytes);
    }

    @Override
    public void close() {}
}

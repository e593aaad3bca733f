package dev.quern.cpu.jit;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.quern.runtime.spi.CodedException;
import dev.quern.source.Disassembler;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/**
 * Reads bitcode with the JIT's LLVM. LLVM trusts its input and may abort on a damaged file, so it
 * runs in a process of its own.
 */
public final class LlvmDisassembler implements Disassembler {
    private static final int LIMIT_SECONDS = 120;

    @Override
    public String disassemble(byte[] bitcode) throws IOException {
        LlvmLibrary library;
        try {
            library = LlvmLibrary.load();
        } catch (CodedException e) {
            throw new IOException(e.getMessage(), e);
        }
        Path folder = Files.createTempDirectory("quern-bitcode");
        try {
            Files.write(folder.resolve(DisassemblerProcess.INPUT), bitcode);
            int status = run(folder, library.file());
            Path output = folder.resolve(DisassemblerProcess.OUTPUT);
            if (status == 0) return new String(Files.readAllBytes(output), UTF_8);
            String reason =
                    status == DisassemblerProcess.REFUSED
                            ? new String(Files.readAllBytes(output), UTF_8).strip()
                            : "it is damaged";
            throw new IOException(
                    "LLVM " + library.version() + " cannot read this bitcode: " + reason);
        } finally {
            try (Stream<Path> tree = Files.walk(folder)) {
                for (Path path : tree.sorted(Comparator.reverseOrder()).toList())
                    Files.delete(path);
            }
        }
    }

    /**
     * The process gets a copy of its one class, since this one's may come from any kind of loader.
     */
    private static int run(Path folder, Path library) throws IOException {
        String main = DisassemblerProcess.class.getName();
        String resource = main.replace('.', '/') + ".class";
        Files.createDirectories(folder.resolve(resource).resolveSibling(""));
        try (InputStream code = DisassemblerProcess.class.getResourceAsStream("/" + resource)) {
            Files.copy(Objects.requireNonNull(code), folder.resolve(resource));
        }
        Process process =
                new ProcessBuilder(
                                Path.of(System.getProperty("java.home", ""), "bin", "java")
                                        .toString(),
                                "--enable-native-access=ALL-UNNAMED",
                                "-XX:-CreateCoredumpOnCrash",
                                "-XX:TieredStopAtLevel=1",
                                "-cp",
                                ".",
                                main,
                                library.toAbsolutePath().toString())
                        .directory(folder.toFile())
                        .redirectErrorStream(true)
                        .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                        .start();
        try {
            if (process.waitFor(LIMIT_SECONDS, TimeUnit.SECONDS)) return process.exitValue();
            throw new IOException(
                    "LLVM did not finish reading this bitcode in " + LIMIT_SECONDS + " seconds");
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IOException("reading this bitcode was interrupted", e);
        } finally {
            process.destroyForcibly();
        }
    }
}

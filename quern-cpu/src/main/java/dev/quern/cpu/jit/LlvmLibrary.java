package dev.quern.cpu.jit;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.quern.runtime.spi.CacheDirectory;
import dev.quern.runtime.spi.CodedException;
import dev.quern.runtime.spi.NativeCall;
import dev.quern.runtime.spi.NativeJars;
import dev.quern.runtime.spi.NativeLibraries;

import java.io.File;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.foreign.ValueLayout;
import java.net.URL;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Supplier;

/**
 * LLVM's shared library, loaded: the one that {@code QUERN_LLVM} names, or else the one in its jar.
 *
 * @param file what was loaded, which is usually a copy that {@link Isolation} has edited
 * @param identity what tells this library from any other, even of its version
 */
record LlvmLibrary(Path file, SymbolLookup symbols, String version, String identity) {
    private static final String JAR_VERSION = "20.1.7";

    // The major versions that pass the tests. A mistake in LLVM's interface would end the process.
    private static final int OLDEST = 18;
    private static final int NEWEST = 23;

    private static final String FILE_NAME = System.mapLibraryName("LLVM");
    private static final String RESOURCE =
            String.join("/", "org/bytedeco/llvm", NativeJars.PLATFORM, FILE_NAME);

    static LlvmLibrary load() {
        String named = System.getenv("QUERN_LLVM");
        return named == null || named.isEmpty() ? fromJar() : fromFile(named);
    }

    private static LlvmLibrary fromJar() {
        // The jar must be there even if the cache has a copy, or only other machines would fail.
        if (!isJarOnClassPath()) resource();
        Path folder =
                CacheDirectory.path()
                        .resolve("llvm-" + JAR_VERSION + "-isolated-" + NativeJars.PLATFORM);
        Path file = unpack(LlvmLibrary::resource, folder);
        try {
            SymbolLookup symbols = NativeLibraries.load(file, Arena.global());
            return new LlvmLibrary(file, symbols, JAR_VERSION, JAR_VERSION);
        } catch (IOException e) {
            throw new CodedException(
                    "cannot load %s: %s; if its disk does not allow programs to run, set QUERN_CACHE; if this system is too old for it, %s"
                            .formatted(file, e.getMessage(), nameAnother()),
                    e);
        }
    }

    /** Goes by the jar's name, since opening it would cost a cold start several milliseconds. */
    private static boolean isJarOnClassPath() {
        for (String entry :
                System.getProperty("java.class.path", "").split(File.pathSeparator, -1)) {
            var jar = new File(entry);
            String name = jar.getName();
            if (name.startsWith("llvm-" + JAR_VERSION)
                    && name.contains(NativeJars.PLATFORM)
                    && jar.isFile()) return true;
        }
        return false;
    }

    private static URL resource() {
        URL source = NativeJars.find(LlvmLibrary.class, RESOURCE);
        if (source != null) return source;
        throw new CodedException(
                NativeJars.SYSTEM.equals("windows")
                        ? "Quern has no LLVM for Windows; " + nameAnother() + ", LLVM-C.dll"
                        : NativeJars.missing("LLVM") + "; or " + nameAnother());
    }

    private static String nameAnother() {
        return "set QUERN_LLVM to the library of LLVM %d to %d".formatted(OLDEST, NEWEST);
    }

    private static LlvmLibrary fromFile(String name) {
        if (!Files.isRegularFile(Path.of(name))) throw refusal(name, "is not a file");
        try {
            Path original = Path.of(name).toRealPath();
            String state =
                    original
                            + " "
                            + Files.size(original)
                            + " "
                            + Files.getLastModifiedTime(original);
            String identity = UUID.nameUUIDFromBytes(state.getBytes(UTF_8)).toString();
            Path file = original;
            SymbolLookup symbols;
            if (NativeJars.SYSTEM.equals("linux")) {
                Path folder = CacheDirectory.path().resolve("llvm-" + identity).resolve("lib");
                URL source = original.toUri().toURL();
                file = unpack(() -> source, folder);
                symbols = loadCopy(file, original);
            } else {
                symbols = NativeLibraries.load(file, Arena.global());
            }
            return new LlvmLibrary(file, symbols, supportedVersion(name, symbols), identity);
        } catch (IOException | Isolation.NotLlvm e) {
            throw new CodedException(
                    "cannot load %s, which QUERN_LLVM names: %s".formatted(name, e.getMessage()),
                    e);
        }
    }

    /**
     * LLVM's builds look for the libraries that they need in {@code $ORIGIN/../lib}. Where the
     * system's will not do, as for conda's, the copy gets links to the original's neighbours.
     */
    private static SymbolLookup loadCopy(Path copy, Path original) throws IOException {
        try {
            return NativeLibraries.load(copy, Arena.global());
        } catch (IOException _) {
            try (var neighbours =
                    Files.newDirectoryStream(original.resolve("..").normalize(), "lib*.so.*")) {
                for (Path neighbour : neighbours) link(copy, neighbour);
            }
            return NativeLibraries.load(copy, Arena.global());
        }
    }

    private static void link(Path beside, Path target) throws IOException {
        try {
            Files.createSymbolicLink(beside.resolveSibling(target.toFile().getName()), target);
        } catch (FileAlreadyExistsException _) {
            // An earlier process made it.
        }
    }

    private static String supportedVersion(String name, SymbolLookup symbols) {
        Optional<MemorySegment> function = symbols.find("LLVMGetVersion");
        if (function.isEmpty()) throw refusal(name, "is not LLVM, or is older than LLVM 16");
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment places = arena.allocate(ValueLayout.JAVA_INT, 3);
            long first = places.address();
            NativeCall.call(
                    function.get(), first, first + Integer.BYTES, first + 2 * Integer.BYTES);
            int[] parts = places.toArray(ValueLayout.JAVA_INT);
            String version = parts[0] + "." + parts[1] + "." + parts[2];
            if (parts[0] < OLDEST || parts[0] > NEWEST) throw refusal(name, "is LLVM " + version);
            return version;
        }
    }

    private static CodedException refusal(String name, String fault) {
        return new CodedException("%s %s; %s".formatted(name, fault, nameAnother()));
    }

    /** The folder's copy, which is made if it is missing or damaged. */
    private static Path unpack(Supplier<URL> source, Path folder) {
        try {
            NativeLibraries.unpack(folder, Map.of(FILE_NAME, source), Isolation::apply);
            return folder.resolve(FILE_NAME);
        } catch (IOException e) {
            throw new CodedException(
                    "cannot unpack LLVM to %s (%s); set QUERN_CACHE to a writable directory"
                            .formatted(folder, e),
                    e);
        }
    }
}

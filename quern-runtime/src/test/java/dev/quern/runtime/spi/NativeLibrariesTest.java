package dev.quern.runtime.spi;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

import java.io.IOException;
import java.net.URI;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

class NativeLibrariesTest {
    private final byte[] good = new byte[200_000];

    @TempDir Path cache;
    private Path folder;
    private Path library;
    private URL source;

    @BeforeEach
    void makeJar() throws IOException {
        new Random(1).nextBytes(good);
        Path jar = cache.resolve("natives.jar");
        try (var out = new ZipOutputStream(Files.newOutputStream(jar))) {
            out.putNextEntry(new ZipEntry("lib.so"));
            out.write(good);
        }
        source = URI.create("jar:" + jar.toUri() + "!/lib.so").toURL();
        folder = cache.resolve("natives");
        library = folder.resolve("lib.so");
    }

    private void assertUnpacks() throws IOException {
        NativeLibraries.unpack(folder, Map.of("lib.so", () -> source), _ -> {});
        assertArrayEquals(good, Files.readAllBytes(library));
        assertEquals(Set.of("lib.so", "lib.so.checked"), Set.of(folder.toFile().list()));
    }

    @Test
    void aCopyThatIsOvertakenDoesNotReplaceTheFinishedOne() throws IOException {
        NativeLibraries.unpack(
                folder,
                Map.of("lib.so", () -> source),
                partial -> {
                    assertUnpacks();
                    Files.createFile(partial);
                });
        assertUnpacks();
    }

    @Test
    void anyDamageIsMendedEvenIfItKeepsTheSizeAndDate() throws IOException {
        byte[] flipped = good.clone();
        flipped[123_456] ^= 1;
        assertUnpacks();
        for (byte[] bad :
                List.of(flipped, new byte[good.length], Arrays.copyOf(good, 5000), new byte[0])) {
            FileTime date = Files.getLastModifiedTime(library);
            Files.setLastModifiedTime(Files.write(library, bad), date);
            assertUnpacks();
        }
    }

    @Test
    void anIntactLibraryIsKeptEvenIfItsStateIsNew() throws IOException {
        assertUnpacks();
        source = cache.resolve("missing").toUri().toURL();
        assertUnpacks();
        Files.setLastModifiedTime(library, FileTime.fromMillis(0));
        assertUnpacks();
    }

    @Test
    void aDamagedStampVouchesForNothing() throws IOException {
        for (String text : List.of("", "crc ", "\0".repeat(999))) {
            assertUnpacks();
            Files.writeString(folder.resolve("lib.so.checked"), text);
            Files.write(library, new byte[good.length]);
        }
        assertUnpacks();
    }

    @Test
    void leftoversAndWhateverIsInTheWayAreDeleted() throws IOException {
        Files.createFile(folder);
        assertUnpacks();
        Files.createFile(folder.resolve("partial-1-2"));
        assertUnpacks();
        for (Path file : List.of(library, folder.resolve("lib.so.checked"))) {
            Files.delete(file);
            Files.createDirectories(file.resolve("inner"));
            assertUnpacks();
        }
        Files.delete(library);
        Files.createSymbolicLink(library, cache.resolve("nowhere"));
        assertUnpacks();
    }

    @Test
    void aFileInPlaceOfTheWholeCacheIsTheUsers() throws IOException {
        Path file = Files.writeString(cache.resolve("notes"), "mine");
        folder = file.resolve("natives");
        assertThrows(IOException.class, this::assertUnpacks);
        assertEquals("mine", Files.readString(file));
    }
}

package dev.quern.cli;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.quern.abi.ScalarType;
import dev.quern.cli.data.DataException;
import dev.quern.cli.data.HostMemory;
import dev.quern.cli.data.Npy;
import dev.quern.cli.data.NpyArray;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.zip.CRC32;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** Buffers from .npz archives and raw files, and to raw files. */
class BufferFilesTest {
    @TempDir Path folder;

    private Invocation run(Object... words) throws IOException {
        Path source =
                Files.writeString(
                        folder.resolve("k.cl"),
                        """
                        kernel void k(global short *x) {
                            x[get_global_id(1) * get_global_size(0) + get_global_id(0)] += get_global_id(1);
                        }
                        """);
        var line = new ArrayList<Object>(List.of("run", source, "--print", "x"));
        line.addAll(List.of(words));
        return Invocation.quern(line.toArray());
    }

    private Path archive(int method, String... members) throws IOException {
        var array = new ByteArrayOutputStream();
        var data = MemorySegment.ofArray(new short[] {1, 2, 3, 4});
        Npy.write(new NpyArray(ScalarType.SHORT, List.of(2L, 2L), data), array);
        var checksum = new CRC32();
        checksum.update(array.toByteArray());
        Path file = folder.resolve("data.npz");
        try (var zip = new ZipOutputStream(Files.newOutputStream(file))) {
            for (String member : members) {
                var entry = new ZipEntry(member + ".npy");
                entry.setMethod(method);
                entry.setSize(array.size());
                entry.setCrc(checksum.getValue());
                zip.putNextEntry(entry);
                array.writeTo(zip);
            }
        }
        return file;
    }

    @ParameterizedTest
    @ValueSource(ints = {ZipEntry.STORED, ZipEntry.DEFLATED})
    void aMemberKeepsItsShape(int method) throws IOException {
        assertEquals("x = [1, 2, 4, 5]", run("x=" + archive(method, "a", "b") + ":b").output());
        assertEquals("x = [1, 2, 4, 5]", run("x=" + archive(method, "only")).output());
    }

    @Test
    void aMissingMemberListsThoseThereAre() throws IOException {
        Path file = archive(ZipEntry.DEFLATED, "a", "b");
        run("x=" + file + ":c")
                .assertFails(Exit.FAULT, "no member is named 'c'; its members are a, b");
        run("x=" + file).assertFails(Exit.FAULT, "FILE.npz:MEMBER", "a, b");
        run("x=" + folder.resolve("none.npz:a")).assertFails(Exit.FAULT, "no such file");
    }

    @Test
    void aDamagedArchiveIsRefused() throws IOException {
        Path file = archive(ZipEntry.STORED, "a");
        byte[] bytes = Files.readAllBytes(file);
        bytes[new String(bytes, StandardCharsets.ISO_8859_1).indexOf(" \n") + 2]++;
        run("x=" + Files.write(file, bytes)).assertFails(Exit.FAULT, "checksum");
        run("x=" + Files.write(file, Arrays.copyOf(bytes, 50)))
                .assertFails(Exit.FAULT, "not a .npz file");
    }

    @Test
    void rawFilesHoldTheBytesOfMemory() throws IOException {
        byte[] bytes = {1, 0, 2, 0, 3, 0, 4, 1};
        Path in = Files.write(folder.resolve("in.bin"), bytes);
        Path out = folder.resolve("out.npy");
        assertEquals(
                "x = [1, 2, 4, 261]", run("x=" + in + ",2x2", "--save", "x=raw:" + out).output());
        assertArrayEquals(new byte[] {1, 0, 2, 0, 4, 0, 5, 1}, Files.readAllBytes(out));
        assertEquals("x = [1, 2, 4, 261]", run("x=raw:" + out, "--global", 4).output());
        run("x=" + in + ",3x2").assertFails(Exit.FAULT, "holds 4 elements, not 3x2");
        run("x=" + Files.write(in, new byte[3])).assertFails(Exit.FAULT, "2-byte elements");
    }

    @Test
    void aShapeGivesTheRangeAndIsSaved() throws IOException {
        Path out = folder.resolve("out.npy");
        assertEquals("x = [0, 0, 0, 1, 1, 1]", run("x=zeros:3x2", "--save", "x=" + out).output());
        assertEquals(List.of(2L, 3L), Npy.read(out).shape());
    }

    @Test
    void tooMuchDataNamesTheSettingThatHelps() {
        var refusal = assertThrows(DataException.class, () -> HostMemory.zeros(1L << 50));
        assertTrue(refusal.getMessage().contains("QUERN_JAVA_OPTIONS=-Xmx"), refusal.getMessage());
    }
}

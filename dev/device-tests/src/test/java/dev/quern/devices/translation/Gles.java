package dev.quern.devices.translation;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.quern.cli.host.HostException;
import dev.quern.testing.Prerequisites;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** An OpenGL ES 3.2 context with no window, on the thread that makes it. */
final class Gles implements AutoCloseable {
    private static final int EGL_PLATFORM_SURFACELESS_MESA = 0x31DD;
    private static final int EGL_CONTEXT_MAJOR_VERSION = 0x3098;
    private static final int EGL_CONTEXT_MINOR_VERSION = 0x30FB;
    private static final int EGL_NONE = 0x3038;
    private static final int GL_COMPUTE_SHADER = 0x91B9;
    private static final int GL_LINK_STATUS = 0x8B82;
    private static final int GL_SHADER_STORAGE_BUFFER = 0x90D2;
    private static final int GL_UNIFORM_BUFFER = 0x8A11;
    private static final int GL_DYNAMIC_READ = 0x88E9;
    private static final int GL_MAP_READ_BIT = 1;
    private static final int GL_ALL_BARRIER_BITS = -1;
    private static final int LOG_BYTES = 4096;

    private final Arena arena = Arena.ofAuto();
    private final MemorySegment getProcAddress;
    private final long display;
    private final long context;

    Gles() {
        try {
            SymbolLookup egl = SymbolLookup.libraryLookup("libEGL.so.1", Arena.global());
            getProcAddress = egl.findOrThrow("eglGetProcAddress");
        } catch (IllegalArgumentException _) {
            throw Prerequisites.missing("libEGL");
        }
        display = call("eglGetPlatformDisplay", EGL_PLATFORM_SURFACELESS_MESA, 0, 0);
        call("eglInitialize", display, 0, 0);
        MemorySegment version =
                arena.allocateFrom(
                        JAVA_INT,
                        EGL_CONTEXT_MAJOR_VERSION,
                        3,
                        EGL_CONTEXT_MINOR_VERSION,
                        2,
                        EGL_NONE);
        context = call("eglCreateContext", display, 0, 0, version.address());
        if (context == 0) throw Prerequisites.missing("Mesa's OpenGL ES 3.2");
        call("eglMakeCurrent", display, 0, 0, context);
    }

    /** Every parameter here is an integer or a pointer, and so is passed as a long is. */
    private long call(String name, long... arguments) {
        long function = invoke(getProcAddress, arena.allocateFrom(name).address());
        return invoke(MemorySegment.ofAddress(function), arguments);
    }

    private static long invoke(MemorySegment function, long... arguments) {
        var layouts = new MemoryLayout[arguments.length];
        Arrays.fill(layouts, JAVA_LONG);
        try {
            return (long)
                    Linker.nativeLinker()
                            .downcallHandle(function, FunctionDescriptor.of(JAVA_LONG, layouts))
                            .invokeWithArguments(Arrays.stream(arguments).boxed().toList());
        } catch (Throwable e) {
            throw new AssertionError(e);
        }
    }

    /** Compiles and links a compute shader. */
    int program(String text) {
        MemorySegment lines = arena.allocateFrom(ADDRESS, arena.allocateFrom(text));
        int program = (int) call("glCreateShaderProgramv", GL_COMPUTE_SHADER, 1, lines.address());
        MemorySegment answer = arena.allocate(LOG_BYTES, Integer.BYTES);
        call("glGetProgramiv", program, GL_LINK_STATUS, answer.address());
        if (answer.get(JAVA_INT, 0) != 0) return program;
        call("glGetProgramInfoLog", program, LOG_BYTES, 0, answer.address());
        throw new HostException(answer.getString(0));
    }

    /** A buffer with these bytes, rounded up to a whole vector. */
    int buffer(MemorySegment bytes) {
        MemorySegment name = arena.allocate(JAVA_INT);
        call("glGenBuffers", 1, name.address());
        int buffer = name.get(JAVA_INT, 0);
        MemorySegment padded = arena.allocate((bytes.byteSize() + 15) & -16).copyFrom(bytes);
        call("glBindBuffer", GL_SHADER_STORAGE_BUFFER, buffer);
        call(
                "glBufferData",
                GL_SHADER_STORAGE_BUFFER,
                padded.byteSize(),
                padded.address(),
                GL_DYNAMIC_READ);
        return buffer;
    }

    /** Runs a program with buffers at these bindings. Its shader says which are uniform blocks. */
    void dispatch(int program, Map<Long, Integer> buffers, long[] groups) {
        for (int kind : List.of(GL_SHADER_STORAGE_BUFFER, GL_UNIFORM_BUFFER))
            buffers.forEach((binding, buffer) -> call("glBindBufferBase", kind, binding, buffer));
        call("glUseProgram", program);
        call("glDispatchCompute", groups);
        call("glMemoryBarrier", GL_ALL_BARRIER_BITS);
        int error = (int) call("glGetError");
        if (error != 0) throw new HostException("GL error 0x" + Integer.toHexString(error));
    }

    MemorySegment read(int buffer, long size) {
        call("glBindBuffer", GL_SHADER_STORAGE_BUFFER, buffer);
        long at = call("glMapBufferRange", GL_SHADER_STORAGE_BUFFER, 0, size, GL_MAP_READ_BIT);
        MemorySegment copy =
                arena.allocate(size, Long.BYTES)
                        .copyFrom(MemorySegment.ofAddress(at).reinterpret(size));
        call("glUnmapBuffer", GL_SHADER_STORAGE_BUFFER);
        return copy;
    }

    @Override
    public void close() {
        call("eglMakeCurrent", display, 0, 0, 0);
        call("eglDestroyContext", display, context);
    }
}

package dev.quern.cpu.jit;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import org.junit.jupiter.api.Test;

import java.lang.foreign.SymbolLookup;
import java.util.Arrays;
import java.util.List;

class LlvmApiTest {
    @Test
    void theLibraryHasEveryFunction() {
        SymbolLookup library = LlvmLibrary.load().symbols();
        List<String> names =
                Arrays.stream(LlvmApi.class.getDeclaredClasses())
                        .flatMap(arity -> Arrays.stream(arity.getEnumConstants()))
                        .map(Object::toString)
                        .toList();
        assertFalse(names.isEmpty());
        assertEquals(
                List.of(), names.stream().filter(name -> library.find(name).isEmpty()).toList());
    }
}

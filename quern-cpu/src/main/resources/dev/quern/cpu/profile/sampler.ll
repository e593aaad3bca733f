; The handler of the sampler's signal. It calls nothing outside this file, and reads only the
; regions, its arguments and the frames of kernel code. Sampler.java has the layouts.

%region = type { ptr, i64, i64, ptr } ; the next, the code's address and size, a cell for each byte
%cell = type { i32, i32 }             ; samples, and what kind of place it is

@quern_regions = global ptr null

; The cell for an address, or null if that is in no region.
define internal ptr @cell_at(i64 %address) nounwind {
start:
  %first = load atomic ptr, ptr @quern_regions acquire, align 8
  br label %look
look:
  %this = phi ptr [ %first, %start ], [ %next, %test ]
  %none = icmp eq ptr %this, null
  br i1 %none, label %outside, label %test
test:
  %fields = load %region, ptr %this
  %next = extractvalue %region %fields, 0
  %base = extractvalue %region %fields, 1
  %size = extractvalue %region %fields, 2
  %offset = sub i64 %address, %base
  %within = icmp ult i64 %offset, %size
  br i1 %within, label %inside, label %look
inside:
  %cells = extractvalue %region %fields, 3
  %found = getelementptr %cell, ptr %cells, i64 %offset
  ret ptr %found
outside:
  ret ptr null
}

define internal i32 @kind_of(ptr %place) nounwind {
start:
  %none = icmp eq ptr %place, null
  br i1 %none, label %outside, label %inside
inside:
  %kind.at = getelementptr %cell, ptr %place, i64 0, i32 1
  %kind = load i32, ptr %kind.at
  ret i32 %kind
outside:
  ret i32 0
}

; A sample in a builtin counts for the nearest return address on the stack that leads to the user's
; code. The search ends in the kernel's own frames, since its entry has left one.
define void @quern_sample(i32 %signal, ptr %info, ptr %context) nounwind {
start:
  %pc.at = getelementptr i8, ptr %context, i64 $PC
  %pc = load i64, ptr %pc.at
  %here = call ptr @cell_at(i64 %pc)
  %none = icmp eq ptr %here, null
  br i1 %none, label %done, label %ours
ours:
  %kind = call i32 @kind_of(ptr %here)
  %builtin = icmp eq i32 %kind, $BUILTIN
  %link.at = getelementptr i8, ptr %context, i64 $LINK
  %sp.at = getelementptr i8, ptr %context, i64 $SP
  %sp = load ptr, ptr %sp.at
  br i1 %builtin, label %search, label %count
search:
  %word.at = phi ptr [ %link.at, %ours ], [ %top, %onward ]
  %top = phi ptr [ %sp, %ours ], [ %above, %onward ]
  %word = load i64, ptr %word.at
  %there = call ptr @cell_at(i64 %word)
  %there.kind = call i32 @kind_of(ptr %there)
  %returns = icmp eq i32 %there.kind, $RETURN
  br i1 %returns, label %count, label %onward
onward:
  %above = getelementptr i64, ptr %top, i64 1
  br label %search
count:
  %place = phi ptr [ %here, %ours ], [ %there, %search ]
  %before = atomicrmw add ptr %place, i32 1 monotonic
  br label %done
done:
  ret void
}

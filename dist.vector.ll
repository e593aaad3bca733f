define void @quern_run(ptr %v0, ptr %v1, i64 %v2, i64 %v3) nounwind "prefer-vector-width"="512" "min-legal-vector-width"="512" "no-builtins" "probe-stack"="inline-asm" {
b0:
  %v9 = getelementptr i8, ptr %v0, i64 56
  %v10 = load i64, ptr %v9, align 1, !tbaa !2
  %v24 = getelementptr i8, ptr %v0, i64 32
  %v25 = load i64, ptr %v24, align 1, !tbaa !2
  %v26 = getelementptr i8, ptr %v0, i64 8
  %v27 = load i64, ptr %v26, align 1, !tbaa !2
  %v32 = getelementptr i8, ptr %v0, i64 40
  %v33 = load i64, ptr %v32, align 1, !tbaa !2
  %v34 = getelementptr i8, ptr %v0, i64 16
  %v35 = load i64, ptr %v34, align 1, !tbaa !2
  %v57 = getelementptr i8, ptr %v0, i64 200
  %v58 = load i32, ptr %v57, align 1, !tbaa !2
  %v59 = getelementptr i8, ptr %v0, i64 160
  %v60 = load ptr, ptr %v59, align 1, !tbaa !2
  %v61 = getelementptr i8, ptr %v0, i64 168
  %v62 = load i64, ptr %v61, align 1, !tbaa !2
  %v63 = getelementptr i8, ptr %v0, i64 184
  %v64 = load ptr, ptr %v63, align 1, !tbaa !2
  %v65 = getelementptr i8, ptr %v0, i64 192
  %v66 = load i64, ptr %v65, align 1, !tbaa !2
  %v67 = getelementptr i8, ptr %v0, i64 136
  %v68 = load ptr, ptr %v67, align 1, !tbaa !2
  %v69 = getelementptr i8, ptr %v0, i64 144
  %v70 = load i64, ptr %v69, align 1, !tbaa !2
  %v11 = urem i64 %v2, %v10
  %v13 = udiv i64 %v2, %v10
  %v20 = sub i64 %v3, %v2
  br label %b4
b4:
  %v560 = phi i64 [ %v11, %b0 ], [ %v546, %b42 ]
  %v559 = phi i64 [ %v13, %b0 ], [ %v549, %b42 ]
  %v21 = phi i64 [ 0, %b0 ], [ %v552, %b42 ]
  %v28 = mul i64 %v560, %v25
  %v29 = sub i64 %v27, %v28
  %v30 = call i64 @llvm.umin.i64(i64 %v25, i64 %v29)
  %v36 = mul i64 %v559, %v33
  %v37 = sub i64 %v35, %v36
  %v38 = call i64 @llvm.umin.i64(i64 %v33, i64 %v37)
  br label %b6
b6:
  %v557 = phi i32 [ 0, %b4 ], [ %v49, %b41 ]
  %v44 = phi i64 [ 0, %b4 ], [ %v538, %b41 ]
  br label %b7
b7:
  %v558 = phi i32 [ %v557, %b6 ], [ %v49, %b38 ]
  %v46 = phi i64 [ 0, %b6 ], [ %v535, %b38 ]
  %v49 = add i32 %v558, 1
  %v80 = and i32 %v58, -16
  %v82 = mul i64 %v560, %v25
  %v83 = and i64 %v82, -16
  %v85 = zext i32 0 to i64
  %v86 = add i64 %v46, %v85
  %v87 = add i64 %v83, %v86
  %v88 = trunc i64 %v87 to i32
  %v90 = mul i64 %v559, %v33
  %v93 = add i64 %v44, 1
  %v95 = add i64 %v44, 2
  %v97 = add i64 %v44, 3
  %v98 = add i64 %v90, %v44
  %v99 = add i64 %v90, %v93
  %v100 = add i64 %v90, %v95
  %v101 = add i64 %v90, %v97
  %v102 = trunc i64 %v98 to i32
  %v103 = trunc i64 %v99 to i32
  %v104 = trunc i64 %v100 to i32
  %v105 = trunc i64 %v101 to i32
  %v106 = mul i32 %v102, %v80
  %v107 = mul i32 %v103, %v80
  %v108 = mul i32 %v104, %v80
  %v109 = mul i32 %v105, %v80
  %v113 = or i64 %v44, 0
  %v114 = or i64 %v46, %v113
  %v115 = icmp eq i64 %v114, 0
  %v116 = zext i32 0 to i64
  %v117 = mul i64 %v116, 4
  %v118 = add i64 0, %v117
  %v119 = getelementptr i8, ptr %v1, i64 9472
  %v120 = getelementptr i8, ptr %v119, i64 %v118
  %v121 = load <16 x i32>, ptr %v120, align 1, !tbaa !4
  %v122 = select i1 %v115, <16 x i32> zeroinitializer, <16 x i32> %v121
  %v123 = zext i32 0 to i64
  %v124 = mul i64 %v123, 4
  %v125 = add i64 0, %v124
  %v126 = getelementptr i8, ptr %v1, i64 9472
  %v127 = getelementptr i8, ptr %v126, i64 %v125
  store <16 x i32> %v122, ptr %v127, align 1, !tbaa !4
  %v129 = icmp slt i32 0, %v80
  %v130 = sub i32 %v80, 0
  %v131 = sub i32 %v130, 1
  %v132 = udiv i32 %v131, 1
  %v133 = zext i32 %v132 to i64
  %v134 = icmp ult i64 %v133, 16384
  %v135 = and i1 %v129, %v134
  %v136 = add i32 %v106, 0
  %v137 = sext i32 %v136 to i64
  %v138 = mul i64 %v137, 4
  %v139 = mul i64 %v133, 4
  %v140 = add i64 %v138, %v139
  %v141 = add i64 %v138, 0
  %v142 = call i64 @llvm.usub.sat.i64(i64 %v62, i64 3)
  %v143 = icmp ult i64 %v141, %v142
  %v144 = xor i1 false, true
  %v145 = and i1 %v143, %v144
  %v146 = zext i1 %v145 to i32
  %v147 = icmp ne i32 %v146, 0
  %v148 = and i1 %v135, %v147
  %v149 = add i64 %v140, 0
  %v150 = call i64 @llvm.usub.sat.i64(i64 %v62, i64 3)
  %v151 = icmp ult i64 %v149, %v150
  %v152 = xor i1 false, true
  %v153 = and i1 %v151, %v152
  %v154 = zext i1 %v153 to i32
  %v155 = icmp ne i32 %v154, 0
  %v156 = and i1 %v148, %v155
  %v157 = add i32 %v107, 0
  %v158 = sext i32 %v157 to i64
  %v159 = mul i64 %v158, 4
  %v160 = mul i64 %v133, 4
  %v161 = add i64 %v159, %v160
  %v162 = add i64 %v159, 0
  %v163 = call i64 @llvm.usub.sat.i64(i64 %v62, i64 3)
  %v164 = icmp ult i64 %v162, %v163
  %v165 = xor i1 false, true
  %v166 = and i1 %v164, %v165
  %v167 = zext i1 %v166 to i32
  %v168 = icmp ne i32 %v167, 0
  %v169 = and i1 %v156, %v168
  %v170 = add i64 %v161, 0
  %v171 = call i64 @llvm.usub.sat.i64(i64 %v62, i64 3)
  %v172 = icmp ult i64 %v170, %v171
  %v173 = xor i1 false, true
  %v174 = and i1 %v172, %v173
  %v175 = zext i1 %v174 to i32
  %v176 = icmp ne i32 %v175, 0
  %v177 = and i1 %v169, %v176
  %v178 = add i32 %v108, 0
  %v179 = sext i32 %v178 to i64
  %v180 = mul i64 %v179, 4
  %v181 = mul i64 %v133, 4
  %v182 = add i64 %v180, %v181
  %v183 = add i64 %v180, 0
  %v184 = call i64 @llvm.usub.sat.i64(i64 %v62, i64 3)
  %v185 = icmp ult i64 %v183, %v184
  %v186 = xor i1 false, true
  %v187 = and i1 %v185, %v186
  %v188 = zext i1 %v187 to i32
  %v189 = icmp ne i32 %v188, 0
  %v190 = and i1 %v177, %v189
  %v191 = add i64 %v182, 0
  %v192 = call i64 @llvm.usub.sat.i64(i64 %v62, i64 3)
  %v193 = icmp ult i64 %v191, %v192
  %v194 = xor i1 false, true
  %v195 = and i1 %v193, %v194
  %v196 = zext i1 %v195 to i32
  %v197 = icmp ne i32 %v196, 0
  %v198 = and i1 %v190, %v197
  %v199 = add i32 %v109, 0
  %v200 = sext i32 %v199 to i64
  %v201 = mul i64 %v200, 4
  %v202 = mul i64 %v133, 4
  %v203 = add i64 %v201, %v202
  %v204 = add i64 %v201, 0
  %v205 = call i64 @llvm.usub.sat.i64(i64 %v62, i64 3)
  %v206 = icmp ult i64 %v204, %v205
  %v207 = xor i1 false, true
  %v208 = and i1 %v206, %v207
  %v209 = zext i1 %v208 to i32
  %v210 = icmp ne i32 %v209, 0
  %v211 = and i1 %v198, %v210
  %v212 = add i64 %v203, 0
  %v213 = call i64 @llvm.usub.sat.i64(i64 %v62, i64 3)
  %v214 = icmp ult i64 %v212, %v213
  %v215 = xor i1 false, true
  %v216 = and i1 %v214, %v215
  %v217 = zext i1 %v216 to i32
  %v218 = icmp ne i32 %v217, 0
  %v219 = and i1 %v211, %v218
  %v220 = add i64 %v133, 1
  br i1 %v219, label %b10, label %b11, !prof !{!"branch_weights", i32 2000, i32 1}
b10:
  %v223 = shl i64 0, 18
  %v225 = or i64 %v223, %v46
  %v226 = trunc i64 %v225 to i32
  %v227 = add i32 %v226, 1
  %v228 = zext i32 0 to i64
  %v229 = mul i64 %v228, 4
  %v230 = add i64 0, %v229
  %v231 = getelementptr i8, ptr %v1, i64 9472
  %v232 = getelementptr i8, ptr %v231, i64 %v230
  %v233 = load <16 x i32>, ptr %v232, align 1, !tbaa !4
  %v234 = insertelement <16 x i32> zeroinitializer, i32 %v227, i32 0
  %v235 = shufflevector <16 x i32> %v234, <16 x i32> zeroinitializer, <16 x i32> zeroinitializer
  %v236 = icmp ne <16 x i32> %v233, %v235
  %v573 = sext <16 x i1> %v236 to <16 x i32>
  %v574 = bitcast <16 x i32> %v573 to <16 x float>
  %v575 = call <16 x float> @llvm.arithmetic.fence.v16f32(<16 x float> %v574)
  %v576 = bitcast <16 x float> %v575 to <16 x i32>
  %v237 = bitcast <16 x i1> %v236 to i16
  %v238 = icmp ne i16 %v237, 0
  br i1 %v238, label %b12, label %b13
b11:
  %v240 = phi <16 x float> [ zeroinitializer, %b7 ], [ %v524, %b40 ]
  %v241 = phi <16 x float> [ zeroinitializer, %b7 ], [ %v525, %b40 ]
  %v242 = phi <16 x float> [ zeroinitializer, %b7 ], [ %v526, %b40 ]
  %v243 = phi <16 x float> [ zeroinitializer, %b7 ], [ %v527, %b40 ]
  %v244 = phi i32 [ 0, %b7 ], [ %v528, %b40 ]
  %v245 = icmp slt i32 %v244, %v80
  br i1 %v245, label %b14, label %b15
b12:
  %v247 = zext i32 0 to i64
  %v248 = mul i64 %v247, 4
  %v249 = add i64 0, %v248
  %v250 = getelementptr i8, ptr %v1, i64 9472
  %v251 = insertelement <16 x i32> zeroinitializer, i32 %v227, i32 0
  %v252 = shufflevector <16 x i32> %v251, <16 x i32> zeroinitializer, <16 x i32> zeroinitializer
  %v253 = getelementptr i8, ptr %v250, i64 %v249
  %v582 = icmp slt <16 x i32> %v576, zeroinitializer
  %v254 = shufflevector <16 x i1> %v582, <16 x i1> zeroinitializer, <16 x i32> <i32 0, i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7, i32 8, i32 9, i32 10, i32 11, i32 12, i32 13, i32 14, i32 15>
  %v255 = load <16 x i32>, ptr %v253, align 1, !tbaa !4
  %v256 = select <16 x i1> %v254, <16 x i32> %v252, <16 x i32> %v255
  store <16 x i32> %v256, ptr %v253, align 1, !tbaa !4
  %v258 = load volatile i64, ptr %v0, align 1, !tbaa !6
  %v259 = icmp eq i64 %v258, 0
  br i1 %v259, label %b16, label %b17, !prof !{!"branch_weights", i32 2000, i32 1}
b13:
  %v261 = load volatile i64, ptr %v0, align 1, !tbaa !6
  %v262 = icmp eq i64 %v261, 0
  br i1 %v262, label %b18, label %b17, !prof !{!"branch_weights", i32 2000, i32 1}
b14:
  %v264 = add i32 %v106, %v244
  %v265 = add i32 %v107, %v244
  %v266 = add i32 %v108, %v244
  %v267 = add i32 %v109, %v244
  %v268 = sext i32 %v264 to i64
  %v269 = sext i32 %v265 to i64
  %v270 = sext i32 %v266 to i64
  %v271 = sext i32 %v267 to i64
  %v272 = mul i64 %v268, 4
  %v273 = mul i64 %v269, 4
  %v274 = mul i64 %v270, 4
  %v275 = mul i64 %v271, 4
  %v276 = call i64 @llvm.usub.sat.i64(i64 %v62, i64 3)
  %v277 = icmp ult i64 %v272, %v276
  br i1 %v277, label %b19, label %b17, !prof !{!"branch_weights", i32 2000, i32 1}
b15:
  %v279 = phi <16 x float> [ %v355, %b18 ], [ %v243, %b11 ]
  %v280 = phi <16 x float> [ %v354, %b18 ], [ %v242, %b11 ]
  %v281 = phi <16 x float> [ %v353, %b18 ], [ %v241, %b11 ]
  %v282 = phi <16 x float> [ %v352, %b18 ], [ %v240, %b11 ]
  %v283 = call <16 x float> @llvm.sqrt.v16f32(<16 x float> %v282)
  %v284 = call <16 x float> @llvm.sqrt.v16f32(<16 x float> %v281)
  %v285 = call <16 x float> @llvm.sqrt.v16f32(<16 x float> %v280)
  %v286 = call <16 x float> @llvm.sqrt.v16f32(<16 x float> %v279)
  %v287 = add i32 %v106, %v88
  %v288 = add i32 %v107, %v88
  %v289 = add i32 %v108, %v88
  %v290 = add i32 %v109, %v88
  %v291 = sext i32 %v287 to i64
  %v292 = sext i32 %v288 to i64
  %v293 = sext i32 %v289 to i64
  %v294 = sext i32 %v290 to i64
  %v295 = mul i64 %v291, 4
  %v296 = mul i64 %v292, 4
  %v297 = mul i64 %v293, 4
  %v298 = mul i64 %v294, 4
  %v299 = call i64 @llvm.usub.sat.i64(i64 %v70, i64 63)
  %v300 = icmp ult i64 %v295, %v299
  br i1 %v300, label %b20, label %b17, !prof !{!"branch_weights", i32 2000, i32 1}
b16:
  %v302 = phi i64 [ 0, %b12 ], [ %v368, %b33 ]
  %v303 = icmp ult i64 %v302, %v220
  br i1 %v303, label %b21, label %b13
b17:
  %v305 = phi i64 [ 0, %b12 ], [ 8, %b35 ], [ 0, %b13 ], [ 7, %b14 ], [ 7, %b24 ], [ 7, %b30 ], [ 7, %b37 ], [ 8, %b36 ], [ 0, %b40 ], [ 6, %b15 ], [ 6, %b26 ], [ 6, %b32 ], [ 6, %b39 ]
  %v306 = phi i16 [ -1, %b12 ], [ %v490, %b35 ], [ -1, %b13 ], [ -1, %b14 ], [ -1, %b24 ], [ -1, %b30 ], [ -1, %b37 ], [ 0, %b36 ], [ -1, %b40 ], [ 0, %b15 ], [ 0, %b26 ], [ 0, %b32 ], [ 0, %b39 ]
  %v307 = phi i64 [ 0, %b12 ], [ %v489, %b35 ], [ 0, %b13 ], [ %v272, %b14 ], [ %v273, %b24 ], [ %v274, %b30 ], [ %v275, %b37 ], [ %v497, %b36 ], [ 0, %b40 ], [ %v295, %b15 ], [ %v296, %b26 ], [ %v297, %b32 ], [ %v298, %b39 ]
  %v308 = phi i64 [ 1, %b12 ], [ 2, %b35 ], [ 3, %b13 ], [ 4, %b14 ], [ %v425, %b24 ], [ %v458, %b30 ], [ %v502, %b37 ], [ 8, %b36 ], [ 9, %b40 ], [ 10, %b15 ], [ %v433, %b26 ], [ %v466, %b32 ], [ %v508, %b39 ]
  %v309 = zext i16 %v306 to i64
  %v310 = call i64 @llvm.cttz.i64(i64 %v309, i1 false)
  %v311 = shl i64 %v310, 24
  %v312 = shl i64 %v305, 32
  %v313 = or i64 %v311, %v312
  %v314 = or i64 %v308, %v313
  store i64 %v314, ptr %v1, align 1, !tbaa !6
  %v316 = getelementptr i8, ptr %v1, i64 8
  store i64 %v307, ptr %v316, align 1, !tbaa !6
  %v319 = getelementptr i8, ptr %v1, i64 16
  store i64 %v46, ptr %v319, align 1, !tbaa !6
  %v322 = getelementptr i8, ptr %v1, i64 24
  store i64 %v44, ptr %v322, align 1, !tbaa !6
  %v325 = getelementptr i8, ptr %v1, i64 32
  store i64 0, ptr %v325, align 1, !tbaa !6
  %v328 = getelementptr i8, ptr %v1, i64 40
  store i64 %v560, ptr %v328, align 1, !tbaa !6
  %v331 = getelementptr i8, ptr %v1, i64 48
  store i64 %v559, ptr %v331, align 1, !tbaa !6
  %v334 = getelementptr i8, ptr %v1, i64 56
  store i64 0, ptr %v334, align 1, !tbaa !6
  %v337 = getelementptr i8, ptr %v1, i64 64
  store i64 %v30, ptr %v337, align 1, !tbaa !6
  %v340 = getelementptr i8, ptr %v1, i64 72
  store i64 %v38, ptr %v340, align 1, !tbaa !6
  %v343 = getelementptr i8, ptr %v1, i64 80
  store i64 1, ptr %v343, align 1, !tbaa !6
  %v346 = getelementptr i8, ptr %v1, i64 88
  store i32 %v558, ptr %v346, align 1, !tbaa !6
  ret void
b18:
  %v349 = phi i64 [ 0, %b13 ], [ %v417, %b22 ]
  %v350 = phi i64 [ 0, %b13 ], [ %v416, %b22 ]
  %v351 = phi i64 [ 0, %b13 ], [ %v415, %b22 ]
  %v352 = phi <16 x float> [ zeroinitializer, %b13 ], [ %v411, %b22 ]
  %v353 = phi <16 x float> [ zeroinitializer, %b13 ], [ %v412, %b22 ]
  %v354 = phi <16 x float> [ zeroinitializer, %b13 ], [ %v413, %b22 ]
  %v355 = phi <16 x float> [ zeroinitializer, %b13 ], [ %v414, %b22 ]
  %v356 = icmp ne i64 %v349, %v220
  br i1 %v356, label %b22, label %b15
b19:
  %v358 = getelementptr i8, ptr %v60, i64 %v272
  %v359 = load float, ptr %v358, align 1, !tbaa !8
  %v360 = call i64 @llvm.usub.sat.i64(i64 %v62, i64 3)
  %v361 = icmp ult i64 %v273, %v360
  br i1 %v361, label %b23, label %b24, !prof !{!"branch_weights", i32 2000, i32 1}
b20:
  %v363 = getelementptr i8, ptr %v68, i64 %v295
  store <16 x float> %v283, ptr %v363, align 1, !tbaa !10
  %v365 = call i64 @llvm.usub.sat.i64(i64 %v70, i64 63)
  %v366 = icmp ult i64 %v296, %v365
  br i1 %v366, label %b25, label %b26, !prof !{!"branch_weights", i32 2000, i32 1}
b21:
  %v368 = add i64 %v302, 1
  %v369 = trunc i64 %v302 to i32
  %v370 = mul i32 %v369, 1
  %v371 = add i32 0, %v370
  %v372 = mul i64 %v302, 64
  %v373 = mul i32 %v371, %v80
  %v374 = add i32 %v373, %v88
  %v375 = sext i32 %v374 to i64
  %v376 = mul i64 %v375, 4
  %v377 = call i64 @llvm.usub.sat.i64(i64 %v66, i64 63)
  %v378 = icmp ult i64 %v376, %v377
  br i1 %v378, label %b27, label %b28, !prof !{!"branch_weights", i32 2000, i32 1}
b22:
  %v380 = add i64 %v138, %v350
  %v381 = getelementptr i8, ptr %v60, i64 %v380
  %v382 = load float, ptr %v381, align 1, !tbaa !8
  %v383 = add i64 %v159, %v350
  %v384 = getelementptr i8, ptr %v60, i64 %v383
  %v385 = load float, ptr %v384, align 1, !tbaa !8
  %v386 = add i64 %v180, %v350
  %v387 = getelementptr i8, ptr %v60, i64 %v386
  %v388 = load float, ptr %v387, align 1, !tbaa !8
  %v389 = add i64 %v201, %v350
  %v390 = getelementptr i8, ptr %v60, i64 %v389
  %v391 = load float, ptr %v390, align 1, !tbaa !8
  %v392 = add i64 %v351, 128
  %v393 = zext i32 0 to i64
  %v394 = mul i64 %v393, 4
  %v395 = add i64 %v392, %v394
  %v396 = getelementptr i8, ptr %v1, i64 9472
  %v397 = getelementptr i8, ptr %v396, i64 %v395
  %v398 = load <16 x float>, ptr %v397, align 1, !tbaa !4
  %v399 = insertelement <16 x float> zeroinitializer, float %v382, i32 0
  %v400 = shufflevector <16 x float> %v399, <16 x float> zeroinitializer, <16 x i32> zeroinitializer
  %v401 = fsub <16 x float> %v400, %v398
  %v402 = insertelement <16 x float> zeroinitializer, float %v385, i32 0
  %v403 = shufflevector <16 x float> %v402, <16 x float> zeroinitializer, <16 x i32> zeroinitializer
  %v404 = fsub <16 x float> %v403, %v398
  %v405 = insertelement <16 x float> zeroinitializer, float %v388, i32 0
  %v406 = shufflevector <16 x float> %v405, <16 x float> zeroinitializer, <16 x i32> zeroinitializer
  %v407 = fsub <16 x float> %v406, %v398
  %v408 = insertelement <16 x float> zeroinitializer, float %v391, i32 0
  %v409 = shufflevector <16 x float> %v408, <16 x float> zeroinitializer, <16 x i32> zeroinitializer
  %v410 = fsub <16 x float> %v409, %v398
  %v411 = call <16 x float> @llvm.fma.v16f32(<16 x float> %v401, <16 x float> %v401, <16 x float> %v352)
  %v412 = call <16 x float> @llvm.fma.v16f32(<16 x float> %v404, <16 x float> %v404, <16 x float> %v353)
  %v413 = call <16 x float> @llvm.fma.v16f32(<16 x float> %v407, <16 x float> %v407, <16 x float> %v354)
  %v414 = call <16 x float> @llvm.fma.v16f32(<16 x float> %v410, <16 x float> %v410, <16 x float> %v355)
  %v415 = add i64 %v351, 64
  %v416 = add i64 %v350, 4
  %v417 = add i64 %v349, 1
  br label %b18
b23:
  %v419 = getelementptr i8, ptr %v60, i64 %v273
  %v420 = load float, ptr %v419, align 1, !tbaa !8
  %v421 = call i64 @llvm.usub.sat.i64(i64 %v62, i64 3)
  %v422 = icmp ult i64 %v274, %v421
  br i1 %v422, label %b29, label %b30, !prof !{!"branch_weights", i32 2000, i32 1}
b24:
  %v424 = shl i64 1, 56
  %v425 = or i64 %v424, 5
  br label %b17
b25:
  %v427 = getelementptr i8, ptr %v68, i64 %v296
  store <16 x float> %v284, ptr %v427, align 1, !tbaa !10
  %v429 = call i64 @llvm.usub.sat.i64(i64 %v70, i64 63)
  %v430 = icmp ult i64 %v297, %v429
  br i1 %v430, label %b31, label %b32, !prof !{!"branch_weights", i32 2000, i32 1}
b26:
  %v432 = shl i64 1, 56
  %v433 = or i64 %v432, 11
  br label %b17
b27:
  %v435 = getelementptr i8, ptr %v64, i64 %v376
  %v436 = load <16 x float>, ptr %v435, align 1, !tbaa !12
  br label %b33
b28:
  %v438 = insertelement <16 x i32> zeroinitializer, i32 %v374, i32 0
  %v439 = shufflevector <16 x i32> %v438, <16 x i32> zeroinitializer, <16 x i32> zeroinitializer
  %v440 = add <16 x i32> %v439, <i32 0, i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7, i32 8, i32 9, i32 10, i32 11, i32 12, i32 13, i32 14, i32 15>
  %v441 = call i64 @llvm.usub.sat.i64(i64 %v66, i64 3)
  %v442 = add i64 %v441, 3
  %v443 = udiv i64 %v442, 4
  %v444 = trunc i64 %v443 to i32
  %v445 = insertelement <16 x i32> zeroinitializer, i32 %v444, i32 0
  %v446 = shufflevector <16 x i32> %v445, <16 x i32> zeroinitializer, <16 x i32> zeroinitializer
  %v447 = icmp uge <16 x i32> %v440, %v446
  %v578 = sext <16 x i1> %v447 to <16 x i32>
  %v579 = bitcast <16 x i32> %v578 to <16 x float>
  %v580 = call <16 x float> @llvm.arithmetic.fence.v16f32(<16 x float> %v579)
  %v581 = bitcast <16 x float> %v580 to <16 x i32>
  %v577 = and <16 x i32> %v576, %v581
  %v585 = shufflevector <16 x i32> %v577, <16 x i32> %v577, <8 x i32> <i32 0, i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7>
  %v586 = shufflevector <16 x i32> %v577, <16 x i32> %v577, <8 x i32> <i32 8, i32 9, i32 10, i32 11, i32 12, i32 13, i32 14, i32 15>
  %v587 = or <8 x i32> %v585, %v586
  %v588 = icmp slt <8 x i32> %v587, zeroinitializer
  %v589 = bitcast <8 x i1> %v588 to i8
  %v590 = icmp eq i8 %v589, 0
  br i1 %v590, label %b34, label %b35, !prof !{!"branch_weights", i32 2000, i32 1}
b29:
  %v452 = getelementptr i8, ptr %v60, i64 %v274
  %v453 = load float, ptr %v452, align 1, !tbaa !8
  %v454 = call i64 @llvm.usub.sat.i64(i64 %v62, i64 3)
  %v455 = icmp ult i64 %v275, %v454
  br i1 %v455, label %b36, label %b37, !prof !{!"branch_weights", i32 2000, i32 1}
b30:
  %v457 = shl i64 2, 56
  %v458 = or i64 %v457, 6
  br label %b17
b31:
  %v460 = getelementptr i8, ptr %v68, i64 %v297
  store <16 x float> %v285, ptr %v460, align 1, !tbaa !10
  %v462 = call i64 @llvm.usub.sat.i64(i64 %v70, i64 63)
  %v463 = icmp ult i64 %v298, %v462
  br i1 %v463, label %b38, label %b39, !prof !{!"branch_weights", i32 2000, i32 1}
b32:
  %v465 = shl i64 2, 56
  %v466 = or i64 %v465, 12
  br label %b17
b33:
  %v468 = phi <16 x float> [ %v436, %b27 ], [ %v481, %b34 ]
  %v469 = add i64 %v372, 128
  %v470 = zext i32 0 to i64
  %v471 = mul i64 %v470, 4
  %v472 = add i64 %v469, %v471
  %v473 = getelementptr i8, ptr %v1, i64 9472
  %v474 = getelementptr i8, ptr %v473, i64 %v472
  %v583 = icmp slt <16 x i32> %v576, zeroinitializer
  %v475 = shufflevector <16 x i1> %v583, <16 x i1> zeroinitializer, <16 x i32> <i32 0, i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7, i32 8, i32 9, i32 10, i32 11, i32 12, i32 13, i32 14, i32 15>
  %v476 = load <16 x float>, ptr %v474, align 1, !tbaa !4
  %v477 = select <16 x i1> %v475, <16 x float> %v468, <16 x float> %v476
  store <16 x float> %v477, ptr %v474, align 1, !tbaa !4
  br label %b16
b34:
  %v480 = getelementptr i8, ptr %v64, i64 %v376
  %v584 = icmp slt <16 x i32> %v576, zeroinitializer
  %v481 = call <16 x float> @llvm.masked.load.v16f32.p0(ptr %v480, i32 1, <16 x i1> %v584, <16 x float> zeroinitializer), !tbaa !12
  br label %b33
b35:
  %v591 = icmp slt <16 x i32> %v577, zeroinitializer
  %v483 = bitcast <16 x i1> %v591 to i16
  %v484 = call i16 @llvm.cttz.i16(i16 %v483, i1 false)
  %v485 = zext i16 %v484 to i32
  %raw486 = extractelement <16 x i32> %v440, i32 %v485
  %v486 = freeze i32 %raw486
  %v487 = sext i32 %v486 to i64
  %v488 = mul i64 %v487, 4
  %v489 = add i64 %v488, 0
  %v592 = icmp slt <16 x i32> %v577, zeroinitializer
  %v490 = bitcast <16 x i1> %v592 to i16
  br label %b17
b36:
  %v492 = getelementptr i8, ptr %v60, i64 %v275
  %v493 = load float, ptr %v492, align 1, !tbaa !8
  %v494 = mul i32 %v244, %v80
  %v495 = add i32 %v494, %v88
  %v496 = sext i32 %v495 to i64
  %v497 = mul i64 %v496, 4
  %v498 = call i64 @llvm.usub.sat.i64(i64 %v66, i64 63)
  %v499 = icmp ult i64 %v497, %v498
  br i1 %v499, label %b40, label %b17, !prof !{!"branch_weights", i32 2000, i32 1}
b37:
  %v501 = shl i64 3, 56
  %v502 = or i64 %v501, 7
  br label %b17
b38:
  %v504 = getelementptr i8, ptr %v68, i64 %v298
  store <16 x float> %v286, ptr %v504, align 1, !tbaa !10
  %v535 = add i64 %v46, 16
  %v536 = icmp ult i64 %v535, %v30
  br i1 %v536, label %b7, label %b41
b39:
  %v507 = shl i64 3, 56
  %v508 = or i64 %v507, 13
  br label %b17
b40:
  %v510 = getelementptr i8, ptr %v64, i64 %v497
  %v511 = load <16 x float>, ptr %v510, align 1, !tbaa !12
  %v512 = insertelement <16 x float> zeroinitializer, float %v359, i32 0
  %v513 = shufflevector <16 x float> %v512, <16 x float> zeroinitializer, <16 x i32> zeroinitializer
  %v514 = fsub <16 x float> %v513, %v511
  %v515 = insertelement <16 x float> zeroinitializer, float %v420, i32 0
  %v516 = shufflevector <16 x float> %v515, <16 x float> zeroinitializer, <16 x i32> zeroinitializer
  %v517 = fsub <16 x float> %v516, %v511
  %v518 = insertelement <16 x float> zeroinitializer, float %v453, i32 0
  %v519 = shufflevector <16 x float> %v518, <16 x float> zeroinitializer, <16 x i32> zeroinitializer
  %v520 = fsub <16 x float> %v519, %v511
  %v521 = insertelement <16 x float> zeroinitializer, float %v493, i32 0
  %v522 = shufflevector <16 x float> %v521, <16 x float> zeroinitializer, <16 x i32> zeroinitializer
  %v523 = fsub <16 x float> %v522, %v511
  %v524 = call <16 x float> @llvm.fma.v16f32(<16 x float> %v514, <16 x float> %v514, <16 x float> %v240)
  %v525 = call <16 x float> @llvm.fma.v16f32(<16 x float> %v517, <16 x float> %v517, <16 x float> %v241)
  %v526 = call <16 x float> @llvm.fma.v16f32(<16 x float> %v520, <16 x float> %v520, <16 x float> %v242)
  %v527 = call <16 x float> @llvm.fma.v16f32(<16 x float> %v523, <16 x float> %v523, <16 x float> %v243)
  %v528 = add i32 %v244, 1
  %v529 = load volatile i64, ptr %v0, align 1, !tbaa !6
  %v530 = icmp eq i64 %v529, 0
  br i1 %v530, label %b11, label %b17, !prof !{!"branch_weights", i32 2000, i32 1}
b41:
  %v538 = add i64 %v44, 4
  %v539 = icmp ult i64 %v538, %v38
  br i1 %v539, label %b6, label %b42
b42:
  %v543 = zext i1 true to i64
  %v544 = add i64 %v560, %v543
  %v545 = icmp eq i64 %v544, %v10
  %v546 = select i1 %v545, i64 0, i64 %v544
  %v548 = zext i1 %v545 to i64
  %v549 = add i64 %v559, %v548
  %v552 = add i64 %v21, 1
  %v553 = icmp ult i64 %v552, %v20
  br i1 %v553, label %b4, label %b43
b43:
  ret void
}

declare <16 x float> @llvm.arithmetic.fence.v16f32(<16 x float>)

declare i64 @llvm.umin.i64(i64, i64)
declare i64 @llvm.usub.sat.i64(i64, i64)
declare <16 x float> @llvm.sqrt.v16f32(<16 x float>)
declare i64 @llvm.cttz.i64(i64, i1)
declare <16 x float> @llvm.fma.v16f32(<16 x float>, <16 x float>, <16 x float>)
declare <16 x float> @llvm.masked.load.v16f32.p0(ptr, i32, <16 x i1>, <16 x float>)
declare i16 @llvm.cttz.i16(i16, i1)

!0 = !{!"quern"}
!1 = !{!"1", !0, i64 0}
!2 = !{!1, !1, i64 0}
!3 = !{!"11", !0, i64 0}
!4 = !{!3, !3, i64 0}
!5 = !{!"2", !0, i64 0}
!6 = !{!5, !5, i64 0}
!7 = !{!"13", !0, i64 0}
!8 = !{!7, !7, i64 0}
!9 = !{!"12", !0, i64 0}
!10 = !{!9, !9, i64 0}
!11 = !{!"14", !0, i64 0}
!12 = !{!11, !11, i64 0}

/* The registers of gfx10.3 that draws use, under AMD's names. Include registers.h, not this. */
#ifndef HW_AMD_PM4_GRAPHICS_REGISTERS_H
#define HW_AMD_PM4_GRAPHICS_REGISTERS_H

/* X(name, address) */
#define AMD_GRAPHICS_REGISTERS(X)                          \
    X(SPI_SHADER_PGM_RSRC4_PS, 0xb004)                     \
    X(SPI_SHADER_PGM_RSRC3_PS, 0xb01c)                     \
    X(SPI_SHADER_PGM_LO_PS, 0xb020)                        \
    X(SPI_SHADER_PGM_HI_PS, 0xb024)                        \
    X(SPI_SHADER_PGM_RSRC1_PS, 0xb028)                     \
    X(SPI_SHADER_PGM_RSRC2_PS, 0xb02c)                     \
    X(SPI_SHADER_REQ_CTRL_PS, 0xb0c0)                      \
    X(SPI_SHADER_PGM_RSRC4_VS, 0xb104)                     \
    X(SPI_SHADER_PGM_RSRC3_VS, 0xb118)                     \
    X(SPI_SHADER_LATE_ALLOC_VS, 0xb11c)                    \
    X(SPI_SHADER_PGM_LO_VS, 0xb120)                        \
    X(SPI_SHADER_PGM_HI_VS, 0xb124)                        \
    X(SPI_SHADER_PGM_RSRC1_VS, 0xb128)                     \
    X(SPI_SHADER_PGM_RSRC2_VS, 0xb12c)                     \
    X(SPI_SHADER_REQ_CTRL_VS, 0xb1c0)                      \
    X(SPI_SHADER_PGM_RSRC4_GS, 0xb204)                     \
    X(SPI_SHADER_USER_DATA_ADDR_LO_GS, 0xb208)             \
    X(SPI_SHADER_USER_DATA_ADDR_HI_GS, 0xb20c)             \
    X(SPI_SHADER_PGM_RSRC3_GS, 0xb21c)                     \
    X(SPI_SHADER_PGM_LO_GS, 0xb220)                        \
    X(SPI_SHADER_PGM_HI_GS, 0xb224)                        \
    X(SPI_SHADER_PGM_RSRC1_GS, 0xb228)                     \
    X(SPI_SHADER_PGM_RSRC2_GS, 0xb22c)                     \
    X(SPI_SHADER_PGM_LO_ES, 0xb320)                        \
    X(SPI_SHADER_PGM_HI_ES, 0xb324)                        \
    X(SPI_SHADER_PGM_RSRC4_HS, 0xb404)                     \
    X(SPI_SHADER_USER_DATA_ADDR_LO_HS, 0xb408)             \
    X(SPI_SHADER_USER_DATA_ADDR_HI_HS, 0xb40c)             \
    X(SPI_SHADER_PGM_RSRC3_HS, 0xb41c)                     \
    X(SPI_SHADER_PGM_LO_HS, 0xb420)                        \
    X(SPI_SHADER_PGM_HI_HS, 0xb424)                        \
    X(SPI_SHADER_PGM_RSRC1_HS, 0xb428)                     \
    X(SPI_SHADER_PGM_RSRC2_HS, 0xb42c)                     \
    X(SPI_SHADER_PGM_LO_LS, 0xb520)                        \
    X(SPI_SHADER_PGM_HI_LS, 0xb524)                        \
    X(DB_RENDER_CONTROL, 0x28000)                          \
    X(DB_COUNT_CONTROL, 0x28004)                           \
    X(DB_DEPTH_VIEW, 0x28008)                              \
    X(DB_RENDER_OVERRIDE, 0x2800c)                         \
    X(DB_RENDER_OVERRIDE2, 0x28010)                        \
    X(DB_HTILE_DATA_BASE, 0x28014)                         \
    X(DB_DEPTH_SIZE_XY, 0x2801c)                           \
    X(DB_DEPTH_BOUNDS_MIN, 0x28020)                        \
    X(DB_DEPTH_BOUNDS_MAX, 0x28024)                        \
    X(DB_STENCIL_CLEAR, 0x28028)                           \
    X(DB_DEPTH_CLEAR, 0x2802c)                             \
    X(PA_SC_SCREEN_SCISSOR_TL, 0x28030)                    \
    X(PA_SC_SCREEN_SCISSOR_BR, 0x28034)                    \
    X(DB_DFSM_CONTROL, 0x28038)                            \
    X(DB_DEPTH_INFO, 0x2803c)                              \
    X(DB_Z_INFO, 0x28040)                                  \
    X(DB_STENCIL_INFO, 0x28044)                            \
    X(DB_Z_READ_BASE, 0x28048)                             \
    X(DB_STENCIL_READ_BASE, 0x2804c)                       \
    X(DB_Z_WRITE_BASE, 0x28050)                            \
    X(DB_STENCIL_WRITE_BASE, 0x28054)                      \
    X(DB_VRS_OVERRIDE_CNTL, 0x28064)                       \
    X(DB_Z_READ_BASE_HI, 0x28068)                          \
    X(DB_STENCIL_READ_BASE_HI, 0x2806c)                    \
    X(DB_Z_WRITE_BASE_HI, 0x28070)                         \
    X(DB_STENCIL_WRITE_BASE_HI, 0x28074)                   \
    X(DB_HTILE_DATA_BASE_HI, 0x28078)                      \
    X(DB_RMI_L2_CACHE_CONTROL, 0x2807c)                    \
    X(TA_BC_BASE_ADDR, 0x28080)                            \
    X(TA_BC_BASE_ADDR_HI, 0x28084)                         \
    X(PA_SC_WINDOW_OFFSET, 0x28200)                        \
    X(PA_SC_WINDOW_SCISSOR_TL, 0x28204)                    \
    X(PA_SC_WINDOW_SCISSOR_BR, 0x28208)                    \
    X(PA_SC_CLIPRECT_RULE, 0x2820c)                        \
    X(PA_SC_EDGERULE, 0x28230)                             \
    X(PA_SU_HARDWARE_SCREEN_OFFSET, 0x28234)               \
    X(CB_TARGET_MASK, 0x28238)                             \
    X(CB_SHADER_MASK, 0x2823c)                             \
    X(PA_SC_GENERIC_SCISSOR_TL, 0x28240)                   \
    X(PA_SC_GENERIC_SCISSOR_BR, 0x28244)                   \
    X(VGT_MULTI_PRIM_IB_RESET_INDX, 0x2840c)               \
    X(CB_RMI_GL2_CACHE_CONTROL, 0x28410)                   \
    X(CB_BLEND_RED, 0x28414)                               \
    X(CB_BLEND_GREEN, 0x28418)                             \
    X(CB_BLEND_BLUE, 0x2841c)                              \
    X(CB_BLEND_ALPHA, 0x28420)                             \
    X(CB_DCC_CONTROL, 0x28424)                             \
    X(DB_STENCIL_CONTROL, 0x2842c)                         \
    X(DB_STENCILREFMASK, 0x28430)                          \
    X(DB_STENCILREFMASK_BF, 0x28434)                       \
    X(SPI_VS_OUT_CONFIG, 0x286c4)                          \
    X(SPI_PS_INPUT_ENA, 0x286cc)                           \
    X(SPI_PS_INPUT_ADDR, 0x286d0)                          \
    X(SPI_INTERP_CONTROL_0, 0x286d4)                       \
    X(SPI_PS_IN_CONTROL, 0x286d8)                          \
    X(SPI_BARYC_CNTL, 0x286e0)                             \
    X(SPI_TMPRING_SIZE, 0x286e8)                           \
    X(SPI_SHADER_IDX_FORMAT, 0x28708)                      \
    X(SPI_SHADER_POS_FORMAT, 0x2870c)                      \
    X(SPI_SHADER_Z_FORMAT, 0x28710)                        \
    X(SPI_SHADER_COL_FORMAT, 0x28714)                      \
    X(SX_PS_DOWNCONVERT_CONTROL, 0x28750)                  \
    X(SX_PS_DOWNCONVERT, 0x28754)                          \
    X(SX_BLEND_OPT_EPSILON, 0x28758)                       \
    X(SX_BLEND_OPT_CONTROL, 0x2875c)                       \
    X(VGT_DRAW_INITIATOR, 0x287f0)                         \
    X(GE_MAX_OUTPUT_PER_SUBGROUP, 0x287fc)                 \
    X(DB_DEPTH_CONTROL, 0x28800)                           \
    X(DB_EQAA, 0x28804)                                    \
    X(CB_COLOR_CONTROL, 0x28808)                           \
    X(DB_SHADER_CONTROL, 0x2880c)                          \
    X(PA_CL_CLIP_CNTL, 0x28810)                            \
    X(PA_SU_SC_MODE_CNTL, 0x28814)                         \
    X(PA_CL_VTE_CNTL, 0x28818)                             \
    X(PA_CL_VS_OUT_CNTL, 0x2881c)                          \
    X(PA_CL_NANINF_CNTL, 0x28820)                          \
    X(PA_SU_LINE_STIPPLE_CNTL, 0x28824)                    \
    X(PA_SU_LINE_STIPPLE_SCALE, 0x28828)                   \
    X(PA_SU_PRIM_FILTER_CNTL, 0x2882c)                     \
    X(PA_SU_SMALL_PRIM_FILTER_CNTL, 0x28830)               \
    X(PA_CL_NGG_CNTL, 0x28838)                             \
    X(PA_CL_VRS_CNTL, 0x28848)                             \
    X(PA_SU_POINT_SIZE, 0x28a00)                           \
    X(PA_SU_POINT_MINMAX, 0x28a04)                         \
    X(PA_SU_LINE_CNTL, 0x28a08)                            \
    X(PA_SC_LINE_STIPPLE, 0x28a0c)                         \
    X(VGT_HOS_MAX_TESS_LEVEL, 0x28a18)                     \
    X(VGT_HOS_MIN_TESS_LEVEL, 0x28a1c)                     \
    X(VGT_GS_MODE, 0x28a40)                                \
    X(VGT_GS_ONCHIP_CNTL, 0x28a44)                         \
    X(PA_SC_MODE_CNTL_0, 0x28a48)                          \
    X(PA_SC_MODE_CNTL_1, 0x28a4c)                          \
    X(VGT_GS_OUT_PRIM_TYPE, 0x28a6c)                       \
    X(VGT_PRIMITIVEID_EN, 0x28a84)                         \
    X(VGT_PRIMITIVEID_RESET, 0x28a8c)                      \
    X(VGT_DRAW_PAYLOAD_CNTL, 0x28a98)                      \
    X(VGT_ESGS_RING_ITEMSIZE, 0x28aac)                     \
    X(VGT_GSVS_RING_ITEMSIZE, 0x28ab0)                     \
    X(VGT_REUSE_OFF, 0x28ab4)                              \
    X(DB_HTILE_SURFACE, 0x28abc)                           \
    X(VGT_STRMOUT_DRAW_OPAQUE_OFFSET, 0x28b28)             \
    X(VGT_STRMOUT_DRAW_OPAQUE_BUFFER_FILLED_SIZE, 0x28b2c) \
    X(VGT_STRMOUT_DRAW_OPAQUE_VERTEX_STRIDE, 0x28b30)      \
    X(VGT_GS_MAX_VERT_OUT, 0x28b38)                        \
    X(GE_NGG_SUBGRP_CNTL, 0x28b4c)                         \
    X(VGT_TESS_DISTRIBUTION, 0x28b50)                      \
    X(VGT_SHADER_STAGES_EN, 0x28b54)                       \
    X(VGT_LS_HS_CONFIG, 0x28b58)                           \
    X(VGT_TF_PARAM, 0x28b6c)                               \
    X(DB_ALPHA_TO_MASK, 0x28b70)                           \
    X(PA_SU_POLY_OFFSET_DB_FMT_CNTL, 0x28b78)              \
    X(PA_SU_POLY_OFFSET_CLAMP, 0x28b7c)                    \
    X(PA_SU_POLY_OFFSET_FRONT_SCALE, 0x28b80)              \
    X(PA_SU_POLY_OFFSET_FRONT_OFFSET, 0x28b84)             \
    X(PA_SU_POLY_OFFSET_BACK_SCALE, 0x28b88)               \
    X(PA_SU_POLY_OFFSET_BACK_OFFSET, 0x28b8c)              \
    X(VGT_GS_INSTANCE_CNT, 0x28b90)                        \
    X(VGT_STRMOUT_CONFIG, 0x28b94)                         \
    X(VGT_STRMOUT_BUFFER_CONFIG, 0x28b98)                  \
    X(PA_SC_CENTROID_PRIORITY_0, 0x28bd4)                  \
    X(PA_SC_CENTROID_PRIORITY_1, 0x28bd8)                  \
    X(PA_SC_LINE_CNTL, 0x28bdc)                            \
    X(PA_SC_AA_CONFIG, 0x28be0)                            \
    X(PA_SU_VTX_CNTL, 0x28be4)                             \
    X(PA_CL_GB_VERT_CLIP_ADJ, 0x28be8)                     \
    X(PA_CL_GB_VERT_DISC_ADJ, 0x28bec)                     \
    X(PA_CL_GB_HORZ_CLIP_ADJ, 0x28bf0)                     \
    X(PA_CL_GB_HORZ_DISC_ADJ, 0x28bf4)                     \
    X(PA_SC_AA_MASK_X0Y0_X1Y0, 0x28c38)                    \
    X(PA_SC_AA_MASK_X0Y1_X1Y1, 0x28c3c)                    \
    X(PA_SC_SHADER_CONTROL, 0x28c40)                       \
    X(PA_SC_BINNER_CNTL_0, 0x28c44)                        \
    X(PA_SC_BINNER_CNTL_1, 0x28c48)                        \
    X(PA_SC_CONSERVATIVE_RASTERIZATION_CNTL, 0x28c4c)      \
    X(PA_SC_NGG_MODE_CNTL, 0x28c50)                        \
    X(VGT_VERTEX_REUSE_BLOCK_CNTL, 0x28c58)                \
    X(CP_STRMOUT_CNTL, 0x300fc)                            \
    X(VGT_ESGS_RING_SIZE, 0x30900)                         \
    X(VGT_GSVS_RING_SIZE, 0x30904)                         \
    X(VGT_PRIMITIVE_TYPE, 0x30908)                         \
    X(VGT_INDEX_TYPE, 0x3090c)                             \
    X(GE_MIN_VTX_INDX, 0x30924)                            \
    X(GE_INDX_OFFSET, 0x30928)                             \
    X(GE_MULTI_PRIM_IB_RESET_EN, 0x3092c)                  \
    X(VGT_NUM_INSTANCES, 0x30934)                          \
    X(VGT_TF_RING_SIZE, 0x30938)                           \
    X(VGT_HS_OFFCHIP_PARAM, 0x3093c)                       \
    X(VGT_TF_MEMORY_BASE, 0x30940)                         \
    X(GE_MAX_VTX_INDX, 0x30964)                            \
    X(VGT_INSTANCE_BASE_ID, 0x30968)                       \
    X(GE_CNTL, 0x3096c)                                    \
    X(GE_STEREO_CNTL, 0x3097c)                             \
    X(GE_PC_ALLOC, 0x30980)                                \
    X(VGT_TF_MEMORY_BASE_HI, 0x30984)                      \
    X(GE_USER_VGPR_EN, 0x30988)                            \
    X(GE_VRS_RATE, 0x3098c)                                \
    X(PA_SU_LINE_STIPPLE_VALUE, 0x30a00)                   \
    X(PA_SC_LINE_STIPPLE_STATE, 0x30a04)

/* Registers that exist once for each colour target, viewport and so on, named after the first.
 * X(name, address, count, bytes from one to the next) */
#define AMD_REGISTER_ARRAYS(X)                          \
    X(SPI_SHADER_USER_DATA_PS_0, 0xb030, 32, 4)         \
    X(SPI_SHADER_USER_ACCUM_PS_0, 0xb0c8, 4, 4)         \
    X(SPI_SHADER_USER_DATA_VS_0, 0xb130, 32, 4)         \
    X(SPI_SHADER_USER_ACCUM_VS_0, 0xb1c8, 4, 4)         \
    X(SPI_SHADER_USER_DATA_GS_0, 0xb230, 32, 4)         \
    X(SPI_SHADER_USER_ACCUM_ESGS_0, 0xb2c8, 4, 4)       \
    X(SPI_SHADER_USER_DATA_HS_0, 0xb430, 32, 4)         \
    X(SPI_SHADER_USER_ACCUM_LSHS_0, 0xb4c8, 4, 4)       \
    X(PA_SC_VPORT_SCISSOR_0_TL, 0x28250, 16, 8)         \
    X(PA_SC_VPORT_SCISSOR_0_BR, 0x28254, 16, 8)         \
    X(PA_SC_VPORT_ZMIN_0, 0x282d0, 16, 8)               \
    X(PA_SC_VPORT_ZMAX_0, 0x282d4, 16, 8)               \
    X(PA_CL_VPORT_XSCALE, 0x2843c, 16, 24)              \
    X(PA_CL_VPORT_XOFFSET, 0x28440, 16, 24)             \
    X(PA_CL_VPORT_YSCALE, 0x28444, 16, 24)              \
    X(PA_CL_VPORT_YOFFSET, 0x28448, 16, 24)             \
    X(PA_CL_VPORT_ZSCALE, 0x2844c, 16, 24)              \
    X(PA_CL_VPORT_ZOFFSET, 0x28450, 16, 24)             \
    X(SPI_PS_INPUT_CNTL_0, 0x28644, 32, 4)              \
    X(SX_MRT0_BLEND_OPT, 0x28760, 8, 4)                 \
    X(CB_BLEND0_CONTROL, 0x28780, 8, 4)                 \
    X(VGT_GSVS_RING_OFFSET_1, 0x28a60, 3, 4)            \
    X(VGT_STRMOUT_BUFFER_SIZE_0, 0x28ad0, 4, 16)        \
    X(VGT_STRMOUT_VTX_STRIDE_0, 0x28ad4, 4, 16)         \
    X(VGT_GS_VERT_ITEMSIZE, 0x28b5c, 4, 4)              \
    X(PA_SC_AA_SAMPLE_LOCS_PIXEL_X0Y0_0, 0x28bf8, 4, 4) \
    X(PA_SC_AA_SAMPLE_LOCS_PIXEL_X1Y0_0, 0x28c08, 4, 4) \
    X(PA_SC_AA_SAMPLE_LOCS_PIXEL_X0Y1_0, 0x28c18, 4, 4) \
    X(PA_SC_AA_SAMPLE_LOCS_PIXEL_X1Y1_0, 0x28c28, 4, 4) \
    X(CB_COLOR0_BASE, 0x28c60, 8, 60)                   \
    X(CB_COLOR0_PITCH, 0x28c64, 8, 60)                  \
    X(CB_COLOR0_SLICE, 0x28c68, 8, 60)                  \
    X(CB_COLOR0_VIEW, 0x28c6c, 8, 60)                   \
    X(CB_COLOR0_INFO, 0x28c70, 8, 60)                   \
    X(CB_COLOR0_ATTRIB, 0x28c74, 8, 60)                 \
    X(CB_COLOR0_DCC_CONTROL, 0x28c78, 8, 60)            \
    X(CB_COLOR0_CMASK, 0x28c7c, 8, 60)                  \
    X(CB_COLOR0_CMASK_SLICE, 0x28c80, 8, 60)            \
    X(CB_COLOR0_FMASK, 0x28c84, 8, 60)                  \
    X(CB_COLOR0_FMASK_SLICE, 0x28c88, 8, 60)            \
    X(CB_COLOR0_CLEAR_WORD0, 0x28c8c, 8, 60)            \
    X(CB_COLOR0_CLEAR_WORD1, 0x28c90, 8, 60)            \
    X(CB_COLOR0_DCC_BASE, 0x28c94, 8, 60)               \
    X(CB_COLOR0_BASE_EXT, 0x28e40, 8, 4)                \
    X(CB_COLOR0_CMASK_BASE_EXT, 0x28e60, 8, 4)          \
    X(CB_COLOR0_FMASK_BASE_EXT, 0x28e80, 8, 4)          \
    X(CB_COLOR0_DCC_BASE_EXT, 0x28ea0, 8, 4)            \
    X(CB_COLOR0_ATTRIB2, 0x28ec0, 8, 4)                 \
    X(CB_COLOR0_ATTRIB3, 0x28ee0, 8, 4)

/* The context registers that CLEAR_STATE does not set to 0. X(name, value) */
#define AMD_CLEAR_STATE(X)                  \
    X(PA_SC_SCREEN_SCISSOR_BR, 0x40004000)  \
    X(DB_RMI_L2_CACHE_CONTROL, 0x00150055)  \
    X(PA_SC_WINDOW_SCISSOR_TL, 0x80000000)  \
    X(PA_SC_WINDOW_SCISSOR_BR, 0x40004000)  \
    X(PA_SC_CLIPRECT_RULE, 0x0000ffff)      \
    X(PA_SC_EDGERULE, 0xaa99aaaa)           \
    X(CB_TARGET_MASK, 0xffffffff)           \
    X(CB_SHADER_MASK, 0xffffffff)           \
    X(PA_SC_GENERIC_SCISSOR_TL, 0x80000000) \
    X(PA_SC_GENERIC_SCISSOR_BR, 0x40004000) \
    X(PA_SC_VPORT_SCISSOR_0_TL, 0x80000000) \
    X(PA_SC_VPORT_SCISSOR_0_BR, 0x40004000) \
    X(PA_SC_VPORT_ZMAX_0, 0x3f800000)       \
    X(CB_RMI_GL2_CACHE_CONTROL, 0x00550055) \
    X(DB_STENCILREFMASK, 0x01000000)        \
    X(DB_STENCILREFMASK_BF, 0x01000000)     \
    X(SPI_PS_IN_CONTROL, 0x00000002)        \
    X(PA_CL_CLIP_CNTL, 0x00090000)          \
    X(PA_SU_SC_MODE_CNTL, 0x00000004)       \
    X(PA_SC_LINE_CNTL, 0x00001000)          \
    X(PA_SU_VTX_CNTL, 0x00000005)           \
    X(PA_CL_GB_VERT_CLIP_ADJ, 0x3f800000)   \
    X(PA_CL_GB_VERT_DISC_ADJ, 0x3f800000)   \
    X(PA_CL_GB_HORZ_CLIP_ADJ, 0x3f800000)   \
    X(PA_CL_GB_HORZ_DISC_ADJ, 0x3f800000)   \
    X(PA_SC_AA_MASK_X0Y0_X1Y0, 0xffffffff)  \
    X(PA_SC_AA_MASK_X0Y1_X1Y1, 0xffffffff)  \
    X(PA_SC_BINNER_CNTL_0, 0x00000003)      \
    X(PA_SC_CONSERVATIVE_RASTERIZATION_CNTL, 0x00100000)

#endif

/* NV_ESC_RM_CONTROL: the table of controls, and those that describe the GPU. */
#include "hw/nv/rm/controls.h"
#include "model/nv/nvrm/objects.h"

enum {
    KIB = 1024,
    IMPLEMENTATION_MASK = 0xf, /* Of a chipset; the rest is its architecture. */
    NO_NUMA_NODE = -1,
};

static enum nv_status get_id_info(MAYBE_UNUSED struct rm_object *object, void *parameters)
{
    NV0000_CTRL_GPU_GET_ID_INFO_V2_PARAMS *info = parameters;
    if (info->gpuId != RM_GPU_ID || !rm_gpu.open_count)
        return RM_REFUSE(NV_ERR_INVALID_ARGUMENT, "no GPU 0x%x has its node open", info->gpuId);

    *info = (NV0000_CTRL_GPU_GET_ID_INFO_V2_PARAMS){
        .gpuId = RM_GPU_ID, .boardId = RM_GPU_ID, .numaId = NO_NUMA_NODE};
    return NV_OK;
}

static enum nv_status get_architecture(MAYBE_UNUSED struct rm_object *object, void *parameters)
{
    *(NV2080_CTRL_MC_GET_ARCH_INFO_PARAMS *)parameters = (NV2080_CTRL_MC_GET_ARCH_INFO_PARAMS){
        .architecture = rm_gpu.chip->chipset & ~IMPLEMENTATION_MASK,
        .implementation = rm_gpu.chip->chipset & IMPLEMENTATION_MASK,
        .revision = NV_PCI_REVISION,
    };
    return NV_OK;
}

/* Fills in a list of questions from a list of answers. */
static enum nv_status answer(NVXXXX_CTRL_XXX_INFO *list, uint32_t count,
                             const NVXXXX_CTRL_XXX_INFO *known, size_t known_count)
{
    if (!list || !count)
        return RM_REFUSE(NV_ERR_INVALID_ARGUMENT, "the list is empty");

    for (uint32_t i = 0; i < count; i++) {
        size_t row = 0;
        while (row < known_count && known[row].index != list[i].index)
            row++;
        if (row == known_count)
            return RM_REFUSE(NV_ERR_INVALID_ARGUMENT, "index %u is not modelled", list[i].index);
        list[i] = known[row];
    }
    return NV_OK;
}

static enum nv_status get_graphics_info(MAYBE_UNUSED struct rm_object *object, void *parameters)
{
    const NV2080_CTRL_GR_GET_INFO_PARAMS *request = parameters;
    const NVXXXX_CTRL_XXX_INFO known[] = {
        {NV2080_CTRL_GR_INFO_INDEX_SHADER_PIPE_COUNT, rm_gpu.chip->gpc_count},
        {NV2080_CTRL_GR_INFO_INDEX_SHADER_PIPE_SUB_COUNT, rm_gpu.chip->tpc_count},
        {NV2080_CTRL_GR_INFO_INDEX_GFX_CAPABILITIES,
         NV2080_CTRL_GR_INFO_GFX_CAPABILITIES_3D | NV2080_CTRL_GR_INFO_GFX_CAPABILITIES_COMPUTE},
    };
    return answer(user_pointer(request->grInfoList), request->grInfoListSize, known,
                  ARRAY_LENGTH(known));
}

static enum nv_status get_memory_info(MAYBE_UNUSED struct rm_object *object, void *parameters)
{
    NV2080_CTRL_FB_GET_INFO_V2_PARAMS *request = parameters;
    if (request->fbInfoListSize > ARRAY_LENGTH(request->fbInfoList))
        return RM_REFUSE(NV_ERR_INVALID_ARGUMENT, "the list is too long");

    const NVXXXX_CTRL_XXX_INFO known[] = {
        {NV2080_CTRL_FB_INFO_INDEX_BAR1_SIZE, rm_gpu.vram.size_B / KIB},
        {NV2080_CTRL_FB_INFO_INDEX_HEAP_SIZE, rm_gpu.vram.size_B / KIB},
    };
    return answer(request->fbInfoList, request->fbInfoListSize, known, ARRAY_LENGTH(known));
}

static const struct control {
    uint32_t command;
    enum rm_kind kind;
    size_t size_B;
    enum nv_status (*handler)(struct rm_object *object, void *parameters);
} controls[] = {
    {NV0000_CTRL_CMD_GPU_GET_ID_INFO_V2, RM_CLIENT, sizeof(NV0000_CTRL_GPU_GET_ID_INFO_V2_PARAMS),
     get_id_info},
    {NV2080_CTRL_CMD_MC_GET_ARCH_INFO, RM_SUBDEVICE, sizeof(NV2080_CTRL_MC_GET_ARCH_INFO_PARAMS),
     get_architecture},
    {NV2080_CTRL_CMD_GR_GET_INFO, RM_SUBDEVICE, sizeof(NV2080_CTRL_GR_GET_INFO_PARAMS),
     get_graphics_info},
    {NV2080_CTRL_CMD_FB_GET_INFO_V2, RM_SUBDEVICE, sizeof(NV2080_CTRL_FB_GET_INFO_V2_PARAMS),
     get_memory_info},
    {NVA06C_CTRL_CMD_GPFIFO_SCHEDULE, RM_GROUP, sizeof(NVA06F_CTRL_GPFIFO_SCHEDULE_PARAMS),
     rm_schedule_group},
    {NVA06F_CTRL_CMD_BIND, RM_CHANNEL, sizeof(NVA06F_CTRL_BIND_PARAMS), rm_bind_channel},
    {NVC36F_CTRL_CMD_GPFIFO_GET_WORK_SUBMIT_TOKEN, RM_CHANNEL,
     sizeof(NVC36F_CTRL_CMD_GPFIFO_GET_WORK_SUBMIT_TOKEN_PARAMS), rm_get_token},
};

enum nv_status rm_control(struct rm_file *file, void *argument)
{
    const NVOS54_PARAMETERS *request = argument;
    if (!request->params != !request->paramsSize)
        return RM_REFUSE(NV_ERR_INVALID_ARGUMENT, "only one of params and paramsSize is set");

    struct rm_client *client = rm_find_client(file, request->hClient);
    if (!client)
        return NV_ERR_INVALID_CLIENT;

    struct rm_object *object = rm_find(client, request->hObject, RM_ANY_KIND, "object");
    if (!object)
        return NV_ERR_OBJECT_NOT_FOUND;

    for (unsigned i = 0; i < ARRAY_LENGTH(controls); i++) {
        const struct control *control = &controls[i];
        if (control->command != request->cmd || control->kind != object->kind)
            continue;

        if (request->paramsSize != control->size_B)
            return RM_REFUSE(NV_ERR_INVALID_PARAM_STRUCT, "control 0x%08x takes %zu bytes, not %u",
                             request->cmd, control->size_B, request->paramsSize);
        return control->handler(object, user_pointer(request->params));
    }
    return RM_REFUSE(NV_ERR_NOT_SUPPORTED, "class %04x has no control 0x%08x in the model",
                     object->class, request->cmd);
}

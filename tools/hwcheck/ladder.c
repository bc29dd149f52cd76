#include "tools/hwcheck/ladder.h"

#define RUNG(step, needed)                                                            \
    {                                                                                 \
        .name = #step, .program = "./hwcheck-vulkan", .needs = needed, .limit_s = 30, \
        .uses_own_libraries = true                                                    \
    }

/* A GPU_TEST of tests/vulkan. List none that provokes a fault or a hang, has a loop without a
 * bound, or allocates gigabytes: these run on people's own machines. */
#define TEST(step) RUNG(step, "semaphore")
#define DRAWING(step) RUNG(step, "triangle_covers_the_centres_inside_it")

#define SPEED(kernel)                                                                            \
    {                                                                                            \
        .name = #kernel "_speed", .program = "./hwcheck-speed", .needs = "store", .limit_s = 40, \
        .uses_own_libraries = true                                                               \
    }

#define VENDOR_SPEED(kernel)                                                                      \
    {                                                                                             \
        .name = #kernel "_vendor_speed", .program = "./hwcheck-speed", .needs = #kernel "_speed", \
        .limit_s = 40, .takes_result = true, .uses_vendor = true                                  \
    }

const struct step ladder[] = {
    /* The compiler alone, through libcuda. */
    {.program = "./hwcheck-cubin",
     .results_prefix = "cubin-",
     .limit_s = 60,
     .uses_vendor = true,
     .uses_own_libraries = true},

    /* The winsys, one new thing at a time. */
    RUNG(open, NULL),
    RUNG(allocate, "open"),
    RUNG(semaphore, "open"),
    RUNG(copy, "semaphore"),
    RUNG(empty_dispatch, "semaphore"),
    RUNG(store, "empty_dispatch"),

    TEST(copy_of_any_size_and_alignment),
    TEST(fill_of_any_size),
    TEST(fill_of_the_whole_size_stops_at_the_last_word),
    TEST(update_takes_the_data_when_it_is_recorded),
    TEST(transfer_leaves_the_pipeline_and_push_constants),
    TEST(images_are_cleared_and_copied),
    TEST(large_fill_and_copy_reach_exactly_to_their_end),
    TEST(dispatch_from_a_base_and_then_from_zero),
    TEST(indirect_dispatch_reads_what_the_gpu_wrote),
    TEST(indirect_dispatch_reads_its_size_each_time_it_runs),
    TEST(each_dispatch_keeps_its_push_constants),
    TEST(shader_writes_through_a_device_address),
    TEST(long_command_buffer_is_recorded_again),
    TEST(secondary_runs_many_times_in_two_pending_submissions),
    TEST(workgroup_can_be_as_deep_as_the_limit_says),
    TEST(specialisation_constant_is_applied),
    TEST(subgroup_size_is_the_default_or_the_required_one),
    TEST(write_and_copy_run_on_into_the_next_binding),
    TEST(array_of_variable_length_is_updated_after_it_is_bound),
    TEST(set_is_updated_by_a_template),
    TEST(descriptors_are_pushed_by_template_and_one_by_one),
    TEST(dynamic_offsets_follow_the_binding_numbers),
    TEST(inline_blocks_are_written_and_copied_in_parts),
    TEST(array_length_is_exact_to_the_word),
    TEST(roots_of_doubles_have_double_precision),
    TEST(fence_is_reset_and_signalled_again),
    TEST(wait_is_for_any_fence_or_for_all),
    TEST(binary_semaphores_pass_work_between_queues),
    TEST(timeline_waits_come_before_their_signals),
    TEST(event_orders_two_dispatches_and_reaches_the_host),
    TEST(timestamps_are_read_copied_and_reset),
    TEST(threads_create_record_and_submit_at_once),
    TEST(shader_clocks_do_not_run_backwards),
    TEST(sm_built_ins_agree_with_the_properties_or_do_not_compile),
    TEST(uniform_values_spill),
    TEST(values_and_booleans_of_lanes_spill),
    TEST(robust_device_keeps_accesses_in_their_ranges),
    TEST(robust_pipeline_keeps_accesses_in_their_ranges),

    /* Drawing, one new thing at a time. */
    {.name = "attachment_is_cleared_in_the_area_and_in_a_rectangle",
     .program = "./hwcheck-vulkan",
     .needs = "semaphore",
     .limit_s = 30,
     .uses_own_libraries = true,
     .needs_graphics = true},
    RUNG(triangle_covers_the_centres_inside_it,
         "attachment_is_cleared_in_the_area_and_in_a_rectangle"),
    DRAWING(texture_is_sampled_with_an_immutable_sampler),
    DRAWING(depth_test_keeps_the_nearest_box),
    DRAWING(indices_of_each_size_restart_a_strip),
    DRAWING(indirect_draws_stop_at_the_count_that_the_gpu_wrote),
    DRAWING(stencil_and_depth_state_change_between_draws),
    DRAWING(blend_constants_change_between_draws),
    DRAWING(second_subpass_reads_the_first_as_an_input),
    DRAWING(suspended_rendering_is_cleared_and_resolved_once),
    DRAWING(occlusion_counts_draws_and_not_clears),

    SPEED(copy),
    VENDOR_SPEED(copy),
    SPEED(reduction),
    VENDOR_SPEED(reduction),
    SPEED(matrix_product),
    VENDOR_SPEED(matrix_product),
    SPEED(n_body),
    VENDOR_SPEED(n_body),
};

const size_t ladder_length = ARRAY_LENGTH(ladder);

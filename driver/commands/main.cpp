#include <CLI/CLI.hpp>

#include "driver/commands/bench_command.hpp"
#include "driver/commands/check_command.hpp"
#include "driver/commands/init_command.hpp"
#include "driver/commands/report_command.hpp"
#include "driver/commands/run_command.hpp"
#include "driver/commands/study_command.hpp"
#include "driver/run/signals.hpp"
#include "io/build_info.hpp"
#include "io/case/schema.hpp"
#include "io/case/wall_time.hpp"
#include "io/hdf5/hdf5_node.hpp"
#include "solver/ranks/mpi_library.hpp"

namespace lbm {
namespace {

/// An option that takes one of some words, and sets `target` to the value of the same place in its enum.
template <class Enum>
void add_choice(CLI::App& command, const std::string& name, Enum& target,
                const std::vector<std::string>& words, const std::string& help) {
  const auto set = [&target, words](const std::string& word) {
    target = static_cast<Enum>(std::find(words.begin(), words.end(), word) - words.begin());
  };
  command.add_option_function<std::string>(name, set, help)->check(CLI::IsMember(words));
}

void add_case(CLI::App& command, std::string& file, std::vector<std::string>& overrides) {
  command.add_option("case", file, "The case file")->required()->type_name("CASE.yaml");
  command.add_option("--set", overrides, "Change a key of the case; VALUE is YAML, and null removes the key")
      ->type_name("KEY.PATH=VALUE")
      ->allow_extra_args(false);
}

void add_check(CLI::App& app, CheckOptions& options) {
  CLI::App& check = *app.add_subcommand("check", "Find a case's mistakes, and what a run would need");
  add_case(check, options.case_file, options.overrides);
  check.add_option("--ranks", options.ranks, "For so many MPI ranks")->check(CLI::Range(1, 100'000));
  check.add_flag("--json", options.json, "Print the result as JSON");
  check.add_option("--preview", options.preview, "Write pictures of what the grid makes of the geometry")
      ->type_name("DIR");
}

void add_run_options(CLI::App& command, RunOptions& options, const std::string& usual_folder) {
  add_case(command, options.case_file, options.overrides);
  command.add_option("--output", options.output, "The results folder (default: " + usual_folder + ")")
      ->type_name("DIR");
  CLI::Option* overwrite = command.add_flag("--overwrite", options.overwrite,
                                            "Remove earlier results instead of moving them to DIR.N");
  command
      .add_flag("--resume", options.resume, "Go on from the newest sound checkpoint; with none, start afresh")
      ->excludes(overwrite);
  command.add_flag("--quiet", options.quiet, "Print only warnings and errors");
}

void add_run(CLI::App& app, RunOptions& options) {
  CLI::App& run = *app.add_subcommand("run", "Run a case");
  add_run_options(run, options, "results/NAME");
  run.add_option_function<std::string>(
         "--wall-time", [&](const std::string& text) { options.wall_time = parse_wall_time(text); },
         "Stop with a checkpoint before this much real time has passed, as in 4h or 04:00:00")
      ->type_name("TIME");
}

void add_study(CLI::App& app, StudyOptions& options) {
  CLI::App& study = *app.add_subcommand("study", "Make the runs of a case's `study`, and compare them");
  add_run_options(study, options.run, "results/NAME_study");
  study.add_option("--index", options.index, "Make only this run, from 0, as a task of a job array does")
      ->check(CLI::NonNegativeNumber)
      ->type_name("N");
  study.add_flag("--list", options.lists, "Only list the runs, with their mistakes");
}

void add_bench(CLI::App& app, BenchOptions& options) {
  CLI::App& bench = *app.add_subcommand("bench", "Time the solver's step beside this machine's copy rate");
  bench.add_option("--cells", options.cells, "Cells along each side (default: 450 on a GPU, 160 on a CPU)")
      ->check(CLI::Range(4, 100'000));
  bench.add_option("--blocks", options.blocks, "How many ranks share each axis (default: as in a run)")
      ->check(CLI::PositiveNumber);
  add_choice(bench, "--device", options.device, {"auto", "gpu", "cpu"}, "Where to run");
  add_choice(bench, "--layout", options.layout, {"auto", "distributions", "compact"},
             "How the flow is stored");
  bench.add_flag("--general", options.general, "Give each cell a viscosity and a force of its own");
  add_choice(bench, "--precision", options.precision, {"single", "double"}, "The size of a number");
  bench.add_flag("--timeline", options.timeline, "Also show when each part of a step runs");
  bench.add_flag("--json", options.json, "Print the result as JSON");
}

int run_command_line(int argc, char** argv, Ranks& ranks, const Stopwatch& since_start) {
  CLI::App app("lbm: a lattice Boltzmann airflow solver", "lbm");
  app.set_version_flag("--version",
                       std::string("lbm " LBM_VERSION "\nCommit: ") + built_commit() + "\n" + built_with());
  app.require_subcommand(0, 1);
  std::string template_name;
  std::string folder = ".";
  std::string page;
  CheckOptions check{.ranks = ranks.count()};
  RunOptions run;
  StudyOptions study;
  BenchOptions bench;
  CLI::App& init = *app.add_subcommand("init", "Start a case from a commented template");
  init.add_option("template", template_name, "tunnel, room, building or duct")->required();
  init.add_option("folder", folder, "Where to write case.yaml (default: here)")->type_name("DIR");
  add_check(app, check);
  add_run(app, run);
  add_study(app, study);
  CLI::App& report = *app.add_subcommand("report", "Write report.html for a results folder");
  report.add_option("folder", folder, "The results folder")->required()->type_name("DIR");
  report.add_option("--output", page, "Write the page here instead")->type_name("FILE");
  add_bench(app, bench);
  app.add_subcommand("schema", "Print the JSON Schema of a case, for editors");
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    if (ranks.is_first()) app.exit(request);
    return 0;
  } catch (const CLI::ParseError& error) {
    const std::string command =
        app.get_subcommands().empty() ? "" : app.get_subcommands()[0]->get_name() + " ";
    throw InputError(std::string(error.what()) + ". See `lbm " + command + "--help`.");
  }
  if (app.get_subcommands().empty())
    throw InputError("Name a command, as in `lbm init room` or `lbm run case.yaml`. See `lbm --help`.");
  if (app.got_subcommand("run") || app.got_subcommand("bench") || app.got_subcommand("study"))
    refuse_unconnected_tasks(ranks.count());
  if (app.got_subcommand("run")) return run_case(run, ranks, since_start) ? 0 : stopped_early_code;
  if (app.got_subcommand("study") && ranks.count() > 1) {
    throw InputError(
        "A study gives each run one GPU or one machine's cores. Start it without mpirun, or as a job array "
        "with --index.");
  }
  if (app.got_subcommand("study")) return run_study(study);
  if (app.got_subcommand("bench")) run_bench(bench, ranks);
  if (!ranks.is_first()) return 0;
  if (init.parsed()) init_case(template_name, folder);
  if (app.got_subcommand("check")) check_case(check);
  if (report.parsed()) write_report(folder, page);
  if (app.got_subcommand("schema")) std::cout << case_schema();
  return 0;
}

}  // namespace
}  // namespace lbm

int main(int argc, char** argv) {
  const lbm::Stopwatch since_start;
  lbm::guard_standard_streams();
  lbm::start_hdf5();
  const lbm::MpiLibrary mpi;
  lbm::Ranks ranks = mpi.ranks();
  try {
    const int code = lbm::run_command_line(argc, argv, ranks, since_start);
    ranks.agree();
    return code;
  } catch (const std::exception& error) {
    // Whoever read the output has had enough of it.
    const auto* of_system = dynamic_cast<const std::system_error*>(&error);
    if (of_system != nullptr && of_system->code() == std::errc::broken_pipe && ranks.count() == 1) return 0;
    const lbm::Failure failure = ranks.settle(lbm::Failure::current());
    if (ranks.is_first()) failure.print();
    return static_cast<int>(failure.kind);
  }
}

<?xml version="1.0" encoding="utf-8"?>
<testsuites name="stochcheck" time="226.720" tests="167" failures="0" errors="0">
  <testsuite name="stochcheck.tweedie" tests="43" failures="0" errors="0" skipped="0" time="127.395" timestamp="2027-01-02T16:30:38">
    <properties>
      <property name="subject" value="stochref" />
      <property name="level" value="strict" />
      <property name="profile" value="certify" />
      <property name="seed" value="3532656835170180" />
    </properties>
    <testcase classname="stochcheck.tweedie" name="tweedie.params" time="0.636" />
    <testcase classname="stochcheck.tweedie" name="tweedie.mean_var" time="0.478" />
    <testcase classname="stochcheck.tweedie" name="tweedie.p0" time="0.426" />
    <testcase classname="stochcheck.tweedie" name="tweedie.logpdf" time="2.800" />
    <testcase classname="stochcheck.tweedie" name="tweedie.cdf" time="3.441" />
    <testcase classname="stochcheck.tweedie" name="tweedie.sf" time="3.375" />
    <testcase classname="stochcheck.tweedie" name="tweedie.ppf" time="1.130" />
    <testcase classname="stochcheck.tweedie" name="tweedie.endpoints" time="0.223" />
    <testcase classname="stochcheck.tweedie" name="tweedie.arguments_unchanged" time="0.186" />
    <testcase classname="stochcheck.tweedie" name="tweedie.batches" time="0.075" />
    <testcase classname="stochcheck.tweedie" name="tweedie.many_points" time="0.046" />
    <testcase classname="stochcheck.tweedie" name="tweedie.successive_calls" time="0.057" />
    <testcase classname="stochcheck.tweedie" name="tweedie.own_answers" time="0.017" />
    <testcase classname="stochcheck.tweedie" name="tweedie.shape" time="0.182" />
    <testcase classname="stochcheck.tweedie" name="tweedie.reproducible" time="0.257" />
    <testcase classname="stochcheck.tweedie" name="tweedie.complement" time="0.479" />
    <testcase classname="stochcheck.tweedie" name="tweedie.round_trip" time="0.332" />
    <testcase classname="stochcheck.tweedie" name="tweedie.integral" time="0.402" />
    <testcase classname="stochcheck.tweedie" name="tweedie.scaling" time="0.707" />
    <testcase classname="stochcheck.tweedie" name="tweedie.per_row" time="1.842" />
    <testcase classname="stochcheck.tweedie" name="tweedie.mean" time="15.906" />
    <testcase classname="stochcheck.tweedie" name="tweedie.variance" time="13.079" />
    <testcase classname="stochcheck.tweedie" name="tweedie.zero_mass" time="1.670" />
    <testcase classname="stochcheck.tweedie" name="tweedie.distribution" time="12.547" />
    <testcase classname="stochcheck.tweedie" name="tweedie.convolution" time="0.756" />
    <testcase classname="stochcheck.tweedie" name="tweedie.independence" time="1.382" />
    <testcase classname="stochcheck.tweedie" name="tweedie.small_calls" time="3.164" />
    <testcase classname="stochcheck.tweedie" name="tweedie.large_calls" time="1.417" />
    <testcase classname="stochcheck.tweedie" name="tweedie.per_row_draws" time="4.296" />
    <testcase classname="stochcheck.tweedie" name="tweedie.params_accuracy" time="0.585" />
    <testcase classname="stochcheck.tweedie" name="tweedie.mean_var_accuracy" time="0.746" />
    <testcase classname="stochcheck.tweedie" name="tweedie.p0_accuracy" time="0.552" />
    <testcase classname="stochcheck.tweedie" name="tweedie.logpdf_accuracy" time="3.439" />
    <testcase classname="stochcheck.tweedie" name="tweedie.cdf_accuracy" time="2.270" />
    <testcase classname="stochcheck.tweedie" name="tweedie.sf_accuracy" time="3.177" />
    <testcase classname="stochcheck.tweedie" name="tweedie.ppf_accuracy" time="0.956" />
    <testcase classname="stochcheck.tweedie" name="tweedie.per_row_few" time="0.267" />
    <testcase classname="stochcheck.tweedie" name="tweedie.far_tails" time="1.051" />
    <testcase classname="stochcheck.tweedie" name="tweedie.extreme" time="2.261" />
    <testcase classname="stochcheck.tweedie" name="tweedie.input_forms" time="0.338" />
    <testcase classname="stochcheck.tweedie" name="tweedie.invalid" time="0.051" />
    <testcase classname="stochcheck.tweedie" name="tweedie.per_row_draws_few" time="38.541" />
    <testcase classname="stochcheck.tweedie" name="tweedie.extreme_draws" time="1.853" />
  </testsuite>
  <testsuite name="stochcheck.gem" tests="15" failures="0" errors="0" skipped="0" time="54.628" timestamp="2027-01-02T16:30:38">
    <properties>
      <property name="subject" value="stochref" />
      <property name="level" value="strict" />
      <property name="profile" value="certify" />
      <property name="seed" value="3532656835170180" />
    </properties>
    <testcase classname="stochcheck.gem" name="gem.truncated" time="0.078" />
    <testcase classname="stochcheck.gem" name="gem.shape" time="0.080" />
    <testcase classname="stochcheck.gem" name="gem.reproducible" time="0.285" />
    <testcase classname="stochcheck.gem" name="gem.own_answers" time="0.004" />
    <testcase classname="stochcheck.gem" name="gem.first_weight" time="2.417" />
    <testcase classname="stochcheck.gem" name="gem.second_weight" time="3.888" />
    <testcase classname="stochcheck.gem" name="gem.later_weight" time="2.955" />
    <testcase classname="stochcheck.gem" name="gem.fractions" time="20.256" />
    <testcase classname="stochcheck.gem" name="gem.independent_fractions" time="4.316" />
    <testcase classname="stochcheck.gem" name="gem.remainder" time="2.330" />
    <testcase classname="stochcheck.gem" name="gem.independence" time="3.561" />
    <testcase classname="stochcheck.gem" name="gem.small_calls" time="2.683" />
    <testcase classname="stochcheck.gem" name="gem.large_calls" time="8.748" />
    <testcase classname="stochcheck.gem" name="gem.invalid" time="0.007" />
    <testcase classname="stochcheck.gem" name="gem.extreme" time="3.020" />
  </testsuite>
  <testsuite name="stochcheck.crp" tests="21" failures="0" errors="0" skipped="0" time="57.184" timestamp="2027-01-02T16:30:38">
    <properties>
      <property name="subject" value="stochref" />
      <property name="level" value="strict" />
      <property name="profile" value="certify" />
      <property name="seed" value="3532656835170180" />
    </properties>
    <testcase classname="stochcheck.crp" name="crp.labels" time="0.127" />
    <testcase classname="stochcheck.crp" name="crp.reproducible" time="0.161" />
    <testcase classname="stochcheck.crp" name="crp.logpmf" time="0.425" />
    <testcase classname="stochcheck.crp" name="crp.expected_tables" time="0.317" />
    <testcase classname="stochcheck.crp" name="crp.successive_calls" time="0.134" />
    <testcase classname="stochcheck.crp" name="crp.own_answers" time="0.005" />
    <testcase classname="stochcheck.crp" name="crp.arguments_unchanged" time="0.130" />
    <testcase classname="stochcheck.crp" name="crp.mean_tables" time="9.520" />
    <testcase classname="stochcheck.crp" name="crp.concentration" time="11.034" />
    <testcase classname="stochcheck.crp" name="crp.table_count" time="7.088" />
    <testcase classname="stochcheck.crp" name="crp.ewens" time="7.788" />
    <testcase classname="stochcheck.crp" name="crp.exchangeability" time="4.930" />
    <testcase classname="stochcheck.crp" name="crp.seating" time="9.986" />
    <testcase classname="stochcheck.crp" name="crp.independence" time="2.356" />
    <testcase classname="stochcheck.crp" name="crp.logpmf_accuracy" time="0.319" />
    <testcase classname="stochcheck.crp" name="crp.expected_tables_accuracy" time="0.258" />
    <testcase classname="stochcheck.crp" name="crp.extreme_logpmf" time="0.386" />
    <testcase classname="stochcheck.crp" name="crp.extreme_expected_tables" time="0.282" />
    <testcase classname="stochcheck.crp" name="crp.input_forms" time="0.208" />
    <testcase classname="stochcheck.crp" name="crp.invalid" time="0.012" />
    <testcase classname="stochcheck.crp" name="crp.extreme_draws" time="1.718" />
  </testsuite>
  <testsuite name="stochcheck.dp" tests="12" failures="0" errors="0" skipped="0" time="42.587" timestamp="2027-01-02T16:30:38">
    <properties>
      <property name="subject" value="stochref" />
      <property name="level" value="strict" />
      <property name="profile" value="certify" />
      <property name="seed" value="3532656835170180" />
    </properties>
    <testcase classname="stochcheck.dp" name="dp.shape" time="0.610" />
    <testcase classname="stochcheck.dp" name="dp.equal_atoms" time="0.091" />
    <testcase classname="stochcheck.dp" name="dp.own_answers" time="0.007" />
    <testcase classname="stochcheck.dp" name="dp.reproducible" time="0.344" />
    <testcase classname="stochcheck.dp" name="dp.weights" time="12.168" />
    <testcase classname="stochcheck.dp" name="dp.atoms" time="3.485" />
    <testcase classname="stochcheck.dp" name="dp.atoms_independent" time="3.176" />
    <testcase classname="stochcheck.dp" name="dp.set_mass" time="5.161" />
    <testcase classname="stochcheck.dp" name="dp.ties" time="4.865" />
    <testcase classname="stochcheck.dp" name="dp.independence" time="3.127" />
    <testcase classname="stochcheck.dp" name="dp.invalid" time="0.005" />
    <testcase classname="stochcheck.dp" name="dp.extreme" time="9.548" />
  </testsuite>
  <testsuite name="stochcheck.gp" tests="38" failures="0" errors="0" skipped="0" time="71.196" timestamp="2027-01-02T16:30:38">
    <properties>
      <property name="subject" value="stochref" />
      <property name="level" value="strict" />
      <property name="profile" value="certify" />
      <property name="seed" value="3532656835170180" />
    </properties>
    <testcase classname="stochcheck.gp" name="gp.rbf_kernel" time="0.878" />
    <testcase classname="stochcheck.gp" name="gp.matern12_kernel" time="1.087" />
    <testcase classname="stochcheck.gp" name="gp.matern32_kernel" time="0.954" />
    <testcase classname="stochcheck.gp" name="gp.matern52_kernel" time="0.808" />
    <testcase classname="stochcheck.gp" name="gp.posterior" time="2.093" />
    <testcase classname="stochcheck.gp" name="gp.log_marginal_likelihood" time="0.552" />
    <testcase classname="stochcheck.gp" name="gp.arguments_unchanged" time="0.193" />
    <testcase classname="stochcheck.gp" name="gp.valid_covariance" time="0.215" />
    <testcase classname="stochcheck.gp" name="gp.shrinks_and_reverts" time="0.222" />
    <testcase classname="stochcheck.gp" name="gp.order" time="0.261" />
    <testcase classname="stochcheck.gp" name="gp.linearity" time="0.256" />
    <testcase classname="stochcheck.gp" name="gp.shift" time="0.493" />
    <testcase classname="stochcheck.gp" name="gp.successive_calls" time="0.121" />
    <testcase classname="stochcheck.gp" name="gp.own_answers" time="0.026" />
    <testcase classname="stochcheck.gp" name="gp.prior_shape" time="0.268" />
    <testcase classname="stochcheck.gp" name="gp.prior_reproducible" time="0.841" />
    <testcase classname="stochcheck.gp" name="gp.posterior_shape" time="0.276" />
    <testcase classname="stochcheck.gp" name="gp.posterior_reproducible" time="1.453" />
    <testcase classname="stochcheck.gp" name="gp.prior_variance" time="4.118" />
    <testcase classname="stochcheck.gp" name="gp.prior_distribution" time="5.636" />
    <testcase classname="stochcheck.gp" name="gp.prior_independence" time="2.109" />
    <testcase classname="stochcheck.gp" name="gp.prior_small_calls" time="5.674" />
    <testcase classname="stochcheck.gp" name="gp.prior_large_calls" time="3.515" />
    <testcase classname="stochcheck.gp" name="gp.posterior_variance" time="7.762" />
    <testcase classname="stochcheck.gp" name="gp.posterior_distribution" time="5.923" />
    <testcase classname="stochcheck.gp" name="gp.posterior_independence" time="2.105" />
    <testcase classname="stochcheck.gp" name="gp.posterior_small_calls" time="6.926" />
    <testcase classname="stochcheck.gp" name="gp.posterior_large_calls" time="3.549" />
    <testcase classname="stochcheck.gp" name="gp.rbf_kernel_accuracy" time="0.581" />
    <testcase classname="stochcheck.gp" name="gp.matern12_kernel_accuracy" time="0.706" />
    <testcase classname="stochcheck.gp" name="gp.matern32_kernel_accuracy" time="0.688" />
    <testcase classname="stochcheck.gp" name="gp.matern52_kernel_accuracy" time="1.082" />
    <testcase classname="stochcheck.gp" name="gp.posterior_accuracy" time="2.131" />
    <testcase classname="stochcheck.gp" name="gp.log_marginal_likelihood_accuracy" time="0.865" />
    <testcase classname="stochcheck.gp" name="gp.extreme" time="4.999" />
    <testcase classname="stochcheck.gp" name="gp.input_forms" time="0.246" />
    <testcase classname="stochcheck.gp" name="gp.invalid" time="0.046" />
    <testcase classname="stochcheck.gp" name="gp.extreme_draws" time="1.538" />
  </testsuite>
  <testsuite name="stochcheck.mixture" tests="38" failures="0" errors="0" skipped="0" time="88.083" timestamp="2027-01-02T16:30:38">
    <properties>
      <property name="subject" value="stochref" />
      <property name="level" value="strict" />
      <property name="profile" value="certify" />
      <property name="seed" value="3532656835170180" />
    </properties>
    <testcase classname="stochcheck.mixture" name="mixture.log_density" time="3.021" />
    <testcase classname="stochcheck.mixture" name="mixture.posterior" time="1.627" />
    <testcase classname="stochcheck.mixture" name="mixture.shape" time="0.359" />
    <testcase classname="stochcheck.mixture" name="mixture.reproducible" time="0.746" />
    <testcase classname="stochcheck.mixture" name="mixture.object_scores" time="1.100" />
    <testcase classname="stochcheck.mixture" name="mixture.object_batches" time="0.314" />
    <testcase classname="stochcheck.mixture" name="mixture.object_enumerator" time="1.226" />
    <testcase classname="stochcheck.mixture" name="mixture.object_update" time="1.202" />
    <testcase classname="stochcheck.mixture" name="mixture.object_engine" time="0.658" />
    <testcase classname="stochcheck.mixture" name="mixture.object_combine" time="1.861" />
    <testcase classname="stochcheck.mixture" name="mixture.object_keys" time="1.204" />
    <testcase classname="stochcheck.mixture" name="mixture.object_weights" time="0.565" />
    <testcase classname="stochcheck.mixture" name="mixture.object_initialize" time="1.230" />
    <testcase classname="stochcheck.mixture" name="mixture.em_step" time="3.942" />
    <testcase classname="stochcheck.mixture" name="mixture.monotone" time="1.374" />
    <testcase classname="stochcheck.mixture" name="mixture.order" time="0.559" />
    <testcase classname="stochcheck.mixture" name="mixture.equivariance" time="0.365" />
    <testcase classname="stochcheck.mixture" name="mixture.repeated_rows" time="0.252" />
    <testcase classname="stochcheck.mixture" name="mixture.many_rows" time="0.051" />
    <testcase classname="stochcheck.mixture" name="mixture.successive_calls" time="0.052" />
    <testcase classname="stochcheck.mixture" name="mixture.own_answers" time="0.007" />
    <testcase classname="stochcheck.mixture" name="mixture.arguments_unchanged" time="0.219" />
    <testcase classname="stochcheck.mixture" name="mixture.families" time="10.374" />
    <testcase classname="stochcheck.mixture" name="mixture.distribution" time="8.386" />
    <testcase classname="stochcheck.mixture" name="mixture.shares" time="8.788" />
    <testcase classname="stochcheck.mixture" name="mixture.independence" time="3.384" />
    <testcase classname="stochcheck.mixture" name="mixture.small_calls" time="12.774" />
    <testcase classname="stochcheck.mixture" name="mixture.large_calls" time="4.522" />
    <testcase classname="stochcheck.mixture" name="mixture.object_draws" time="2.067" />
    <testcase classname="stochcheck.mixture" name="mixture.log_density_accuracy" time="2.125" />
    <testcase classname="stochcheck.mixture" name="mixture.posterior_accuracy" time="1.592" />
    <testcase classname="stochcheck.mixture" name="mixture.object_scores_accuracy" time="0.787" />
    <testcase classname="stochcheck.mixture" name="mixture.em_step_accuracy" time="3.701" />
    <testcase classname="stochcheck.mixture" name="mixture.extreme" time="2.882" />
    <testcase classname="stochcheck.mixture" name="mixture.input_forms" time="0.823" />
    <testcase classname="stochcheck.mixture" name="mixture.unsupported_rows" time="0.761" />
    <testcase classname="stochcheck.mixture" name="mixture.invalid" time="0.090" />
    <testcase classname="stochcheck.mixture" name="mixture.extreme_draws" time="3.093" />
  </testsuite>
</testsuites>

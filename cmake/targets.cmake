# What every target shares.
add_library(fillnet_options INTERFACE)
target_include_directories(fillnet_options INTERFACE ${PROJECT_SOURCE_DIR})
target_link_libraries(fillnet_options INTERFACE fmt::fmt OpenMP::OpenMP_CXX)
target_compile_definitions(fillnet_options INTERFACE
  FILLNET_VERSION="${PROJECT_VERSION}" FILLNET_HAS_CUDA=$<BOOL:${FILLNET_HAS_CUDA}>)

# The two maths flags let loops with sqrt and comparisons vectorise. Never -ffast-math: it removes
# the NaN tests that find holes. On a GPU, division and sqrt to within two units in the last place
# take a third off the instructions of an Adam update.
target_compile_options(fillnet_options INTERFACE
  $<$<COMPILE_LANGUAGE:CXX>:-Wall -Wextra -Wno-missing-field-initializers
                            -fno-math-errno -fno-trapping-math>
  $<$<COMPILE_LANGUAGE:CUDA>:--expt-relaxed-constexpr -lineinfo -Xptxas=--warn-on-spills
                             --ftz=true --prec-div=false --prec-sqrt=false>)
if(FILLNET_WERROR)
  target_compile_options(fillnet_options INTERFACE
    $<$<COMPILE_LANGUAGE:CXX>:-Werror>
    $<$<COMPILE_LANGUAGE:CUDA>:-Werror=all-warnings -Xptxas=--warning-as-error>)
endif()

# fillnet_library(NAME LIBRARIES...) makes fillnet_NAME of the .cpp files under the current folder.
function(fillnet_library name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  add_library(fillnet_${name} STATIC ${sources})
  target_link_libraries(fillnet_${name} PUBLIC fillnet_options ${ARGN})
endfunction()
